// Characters, strings, builders and encodings.

using System;
using System.Text;

namespace Probes
{
    public static class Texts
    {
        public static bool IsAsciiDigit(char c) => char.IsAsciiDigit(c);
        public static bool IsAsciiLetter(char c) => char.IsAsciiLetter(c);
        public static bool IsAsciiLetterOrDigit(char c) => char.IsAsciiLetterOrDigit(c);
        public static bool IsDigit(char c) => char.IsDigit(c);
        public static bool IsNumber(char c) => char.IsNumber(c);
        public static bool IsLetter(char c) => char.IsLetter(c);
        public static bool IsLetterOrDigit(char c) => char.IsLetterOrDigit(c);
        public static bool IsLower(char c) => char.IsLower(c);
        public static bool IsUpper(char c) => char.IsUpper(c);
        public static bool IsWhiteSpace(char c) => char.IsWhiteSpace(c);
        public static bool IsControl(char c) => char.IsControl(c);
        public static bool IsSurrogate(char c) => char.IsSurrogate(c);
        public static bool IsHighSurrogate(char c) => char.IsHighSurrogate(c);
        public static bool IsLowSurrogate(char c) => char.IsLowSurrogate(c);
        public static char ToUpperInvariant(char c) => char.ToUpperInvariant(c);
        public static char ToLowerInvariant(char c) => char.ToLowerInvariant(c);
        public static bool MinusOneIsInNoClass() =>
            char.IsLetterOrDigit('\uffff') || char.IsWhiteSpace('\uffff') || char.IsNumber('\uffff');
        public static bool IsDigitAt(string s, int i) => char.IsDigit(s, i);
        public static bool IsLetterAt(string s, int i) => char.IsLetter(s, i);
        public static bool IsLetterOrDigitAt(string s, int i) => char.IsLetterOrDigit(s, i);
        public static bool IsWhiteSpaceAt(string s, int i) => char.IsWhiteSpace(s, i);

        public static char Index(string s, int i) => s[i];
        public static bool IsNullOrEmpty(string s) => string.IsNullOrEmpty(s);
        public static bool IsNullOrWhiteSpace(string s) => string.IsNullOrWhiteSpace(s);
        public static bool Same(string a, string b) => a == b;
        public static bool Differ(string a, string b) => a != b;
        public static bool IsEmptyText(string s) => s == string.Empty;
        public static bool EqualsStatic(string a, string b, StringComparison how) => string.Equals(a, b, how);
        public static bool EqualsInstance(string a, StringComparison how) => a.Equals("ab", how);
        public static bool StartsWithChar(string s, char c) => s.StartsWith(c);
        public static bool EndsWithChar(string s, char c) => s.EndsWith(c);
        public static bool StartsWith(string s, string part, StringComparison how) => s.StartsWith(part, how);
        public static bool EndsWith(string s, string part, StringComparison how) => s.EndsWith(part, how);
        public static bool ContainsChar(string s, char c) => s.Contains(c);
        public static bool Contains(string s, string part) => s.Contains(part);
        public static int IndexOfChar(string s, char c, int start) => s.IndexOf(c, start);
        public static int IndexOfCharWithin(string s, char c, int start, int count) =>
            s.IndexOf(c, start, count);
        public static int IndexOf(string s, string part) => s.IndexOf(part);
        public static int IndexOfFrom(string s, string part, int start) => s.IndexOf(part, start);
        public static int IndexOfCompared(string s, string part, int start, StringComparison how) =>
            s.IndexOf(part, start, how);
        public static int IndexOfAny(string s, char[] any, int start) => s.IndexOfAny(any, start);
        public static int LastIndexOf(string s, char c) => s.LastIndexOf(c);
        public static int LastIndexOfFrom(string s, char c, int start) => s.LastIndexOf(c, start);
        public static string Tail(string s, int start) => s.Substring(start);
        public static string Substring(string s, int start, int count) => s.Substring(start, count);
        public static string RemoveTail(string s, int start) => s.Remove(start);
        public static string Remove(string s, int start, int count) => s.Remove(start, count);
        public static string Insert(string s, int start, string part) => s.Insert(start, part);
        public static string Trim(string s) => s.Trim();
        public static string TrimStart(string s) => s.TrimStart();
        public static string TrimEnd(string s) => s.TrimEnd();
        public static char[] ToCharArray(string s) => s.ToCharArray();

        public static char BuilderIndex(char a, char b, int i) => new StringBuilder().Append(a).Append(b)[i];
        public static int BuilderRepeat(int count) => new StringBuilder().Append('a', count).Length;
        public static int BuilderAppendPart(string s, int start, int count) =>
            new StringBuilder().Append(s, start, count).Length;
        public static int BuilderAppendChars(char[] chars, int start, int count) =>
            new StringBuilder().Append(chars, start, count).Length;
        public static int BuilderInsert(int at) => new StringBuilder().Append('a', 2).Insert(at, 'b').Length;
        public static int BuilderRemove(int at, int count) =>
            new StringBuilder().Append('a', 3).Remove(at, count).Length;

        public static int BuilderSetLength(int length)
        {
            var text = new StringBuilder(4).Append('a').Clear();
            text.Length = length;
            return text.Length;
        }

        public static string Ascii(byte[] bytes) => Encoding.ASCII.GetString(bytes);
        public static string Utf8(byte[] bytes, int start, int count) =>
            Encoding.UTF8.GetString(bytes, start, count);
    }
}
