"""Hand-written scanners, which keep their place in a field or in a `ref` parameter."""

from checks.oracle.vocabulary import Driver, Form

SCANNER = r"""
public class Scanner
{
    public string Text;
    public int Position;
    public int Current;
    public int Pushed;
    public bool AtEnd => Position >= Text.Length;
    public bool AtEnd => Position == Text.Length;
    public int Peek() => Position < Text.Length ? Text[Position] : -1;
    public int Peek() { if (AtEnd) return -1; return Text[Position]; }
    public int Peek() => Position < Text.Length ? Text[Position] : 0;
    public int Peek() { int unit = Next(); Unget(); return unit; }
    public int Next() => Position < Text.Length ? Text[Position++] : -1;
    public int Next() { if (AtEnd) return 0; return Text[Position++]; }
    public int Next() => Position++ < Text.Length ? Text[Position - 1] : -1;
    public int Next() => Position < Text.Length ? Text[Position++] : '\n';
    public int Next() { if (Pushed > 0) { Pushed = 0; return 'a'; } return AtEnd ? -1 : Text[Position++]; }
    public int Next() { if (AtEnd) { Position = 0; return -1; } return Text[Position++]; }
    public void Unget() { Position--; }
    public void Unget() { if (Position > 0) Position--; }
    public void Unget() { if (!AtEnd) Position--; }
    public void Unget() { Pushed = 1; }
    public void Advance() { Current = Position < Text.Length ? Text[Position++] : 0; }
    public void Advance() { if (!AtEnd) Current = Text[Position++]; }
    public void Advance() { Current = Next(); }
    public void Advance() { Position++; Current = AtEnd ? 0 : Text[Position]; }
    public bool Accept(char wanted) { if (Peek() != wanted) return false; Next(); return true; }
    public bool Accept(char wanted) { if (Next() == wanted) return true; Unget(); return false; }
    public bool Accept(char wanted) => Peek() == wanted;
    public bool Accept(char wanted) => AtEnd || Next() == wanted;
    public void Expect(char wanted) { if (!Accept(wanted)) throw new FormatException(); }
    public void Expect(char wanted) { if (!Accept(wanted)) Current = -1; }
    public void SkipSpaces() {
        while (Peek() == ' ') { Next(); } }
    public void SkipSpaces() {
        while (!AtEnd && char.IsWhiteSpace(Text[Position])) { Position++; } }
    public void SkipSpaces() {
        while (Next() == ' ') { }
        Unget(); }
    public void SkipSpaces() {
        while (Peek() <= ' ') { Next(); } }
    public void SkipSpaces() {
        while (Position > 0 && Peek() == ' ') { Position--; } }
    public string ReadWord() { int start = Position;
        while (!AtEnd && Text[Position] > ' ') { Position++; }
        return Position == start ? null : Text.Substring(start, Position - start); }
    public string ReadWord() { if (AtEnd) return null; int start = Position;
        while (Peek() > ' ') { Next(); }
        return Text.Substring(start, Position - start); }
    public string ReadWord() { SkipSpaces(); if (Next() <= 0) return null;
        while (Peek() >= 'a') { Next(); }
        return "word"; }
    public string ReadWord() { if (AtEnd) return null;
        while (Next() > ' ') { }
        Unget(); return "word"; }
    public string ReadLine() { if (AtEnd) return null;
        while (!AtEnd) { if (Next() == '\n') break; }
        return "line"; }
    public string ReadLine() { if (AtEnd) return null;
        while (!AtEnd && Peek() != '\n') { Next(); }
        return "line"; }
    public string ReadLine() { if (AtEnd) return null;
        while (Next() != '\n') { }
        return "line"; }
    public string ReadLine() { if (AtEnd) return null; Position = Text.IndexOf('\n', Position) + 1; return "line"; }
    public string ReadLine() { if (AtEnd) return null; int stop = Text.IndexOf('\n', Position);
        Position = stop < 0 ? Text.Length : stop + 1; return "line"; }
    public int ReadToken() { SkipSpaces(); if (AtEnd) return 0; if (ReadWord() == null) Next(); return 1; }
    public int ReadToken() { SkipSpaces(); if (AtEnd) return 0; ReadWord(); return 1; }
    public int ReadToken() { switch (Next()) { case <= 0: return 0; case 'a': Unget(); ReadWord(); return 1; default: return 2; } }
    public int ReadToken() { switch (Peek()) { case <= 0: return 0; case '1': return 2; default: Next(); return 1; } }
    public bool TryPair() { int mark = Position; if (Accept('a') && ReadToken() != 0) return true; Position = mark; return false; }
    public bool TryPair() { int mark = Position; bool found = Accept('a') && Accept('b'); Position = mark; return found; }
    public bool TryPair() { int mark = Position; try { return ReadToken() != 0; } finally { if (Peek() == 'b') Position = mark; } }
    public bool TryPair() { Scanner copy = new Scanner { Text = Text, Position = Position }; return copy.Accept('a'); }
    public void ReadGroup() { Expect('a');
        while (!AtEnd && !Accept('b')) { if (Peek() == 'a') ReadInner(); else Next(); } }
    public void ReadGroup() { Accept('a');
        while (!Accept('b')) { if (ReadToken() == 0) return; } }
    public void ReadGroup() { Next();
        while (Peek() != 'b') { ReadToken(); } }
    private void ReadInner() { Next(); ReadWord(); }
    private void ReadInner() { TryPair(); }
    public void Trade(Scanner partner) { Next(); partner.Peek(); }
    public void Trade(Scanner partner) { Next(); partner.Unget(); }
    public void Trade(Scanner partner) { int mark = partner.Position; Next(); partner.Position = mark; }
    public void Trade(Scanner partner) { partner.Next(); }
    public void Trade(Scanner partner) { Position++; partner.Text = Text; partner.Position = 0; }
}
"""

MOVES = ["scanner.Next();", "scanner.Next();", "scanner.Position++;", "scanner.ReadToken();"]
MOVES += ["scanner.ReadWord();", "scanner.ReadLine();", "scanner.ReadGroup();", "second.Next();"]
MOVES += ["scanner.Trade(second);", "scanner.SkipSpaces(); scanner.Next();", "scanner.Expect('a');"]
MOVES += ["if (!scanner.TryPair()) scanner.Next();", "if (!scanner.Accept('a')) break;"]
MOVES += ["if (scanner.ReadWord() == null) break;", "if (scanner.Next() == 'b') scanner.Unget();"]
ASIDES = ["", "", "", "scanner.SkipSpaces();", "scanner.Peek();", "scanner.TryPair();"]
ASIDES += ["scanner.Unget();", "second.Unget();", "second.Trade(scanner);"]

SCANNERS = Form(
    "scanners",
    [
        Driver("!scanner.AtEnd", MOVES),
        Driver("scanner.Position < scanner.Text.Length", MOVES),
        Driver("scanner.Peek() >= 0", MOVES),
        Driver("scanner.Peek() > 0", MOVES),
        Driver("scanner.Peek() != 'b'", MOVES),
        Driver("(total = scanner.Next()) != -1", ASIDES),
        Driver("scanner.Next() > 0", ASIDES),
        Driver("scanner.Accept('a')", ASIDES),
        Driver("scanner.ReadWord() != null", ASIDES),
        Driver("scanner.ReadLine() != null", ASIDES),
        Driver("scanner.ReadToken() != 0", ASIDES),
        Driver("scanner.TryPair()", ASIDES),
        Driver(
            "scanner.Current != 0",
            ["scanner.Advance();", "scanner.Advance();", "second.Advance();", "scanner.Next();"],
            ["", "scanner.Advance();"],
        ),
    ],
    conditions=["flag", "scanner.Peek() == 'a'", "scanner.Accept(' ')", "second.AtEnd", "$v == $c"],
    noise=[*ASIDES[3:], "total++;", "second.Position = $c;", "scanner = second;", "second.Next();"],
    helpers=SCANNER,
    exceptions=["FormatException", "IndexOutOfRangeException"],
)

CURSOR = r"""
public static class Cursor
{
    public static int Take(string text, ref int at) => at < text.Length ? text[at++] : -1;
    public static int Take(string text, ref int at) => at++ < text.Length ? text[at - 1] : -1;
    public static int Take(string text, ref int at) { int copy = at; return copy < text.Length ? text[copy++] : -1; }
    public static int Take(string text, ref int at) => at < text.Length ? text[at++] : 0;
    public static void Blanks(string text, ref int at) {
        while (at < text.Length && text[at] == ' ') { at++; } }
    public static void Blanks(string text, ref int at) {
        while (Take(text, ref at) == ' ') { }
        at--; }
    public static void Blanks(string text, ref int at) { at = text.IndexOf(' ', at) + 1; }
    public static bool Word(string text, ref int at) { int start = at;
        while (at < text.Length && text[at] >= 'a') { at++; }
        return at > start; }
    public static bool Word(string text, ref int at) { int start = at;
        while (at < text.Length && text[at] >= 'a') { at++; }
        return at >= start; }
    public static bool Word(string text, ref int at) { int start = at; Blanks(text, ref at);
        if (Take(text, ref at) == 'b') at = start; return at < text.Length; }
    public static void Item(string text, ref int at) { Blanks(text, ref at); if (!Word(text, ref at)) at++; }
    public static void Item(string text, ref int at) { Blanks(text, ref at); Word(text, ref at); }
    public static void Both(ref int at, ref int left) { at++; left++; }
    public static void Both(ref int at, ref int left) { at++; left--; }
    public static void Both(ref int at, ref int left) { int old = left; at++; left = old; }
    public static void Both(ref int at, ref int left) { at = ref left; at++; }
    public static int After(string text, int at, out int next) { next = at + 1; return text[at]; }
    public static int After(string text, int at, out int next) { next = text[at] == ' ' ? at : at + 1; return text[at]; }
}
"""

CURSORS = Form(
    "cursors",
    [
        Driver(
            "$v < text.Length",
            [
                "Cursor.Take(text, ref $v);",
                "Cursor.Item(text, ref $v);",
                "Cursor.Blanks(text, ref $v); $v++;",
                "if (!Cursor.Word(text, ref $v)) break;",
                "Cursor.Both(ref $v, ref $w);",
                "Cursor.Both(ref $v, ref $v);",
                "Cursor.Both(ref $v, ref (flag ? ref $v : ref $w));",
                "Cursor.After(text, $v, out $v);",
                "$v += Cursor.Word(text, ref $v) ? 0 : 1;",
            ],
        ),
        Driver("Cursor.Take(text, ref $v) >= 0", ["", "Cursor.Blanks(text, ref $v);", "$w--;"]),
        Driver("Cursor.Word(text, ref $v)", ["", "Cursor.Blanks(text, ref $v);", "$w = 0;"]),
    ],
    conditions=["flag", "$v == $c", "text[$v] == 'a'", "Cursor.Word(text, ref $v)"],
    noise=["total++;", "$v--;", "Cursor.Blanks(text, ref $v);", "Cursor.Both(ref $v, ref $w);"],
    helpers=CURSOR,
    exceptions=["ArgumentException", "IndexOutOfRangeException"],
)
