// The hierarchy of exceptions, and the helpers that throw.

using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using System.Xml;

namespace Probes
{
    public static class Exceptions
    {
        public static int ExceptionBases() => Hierarchy.Bases(new Exception(""));
        public static int AggregateExceptionBases() => Hierarchy.Bases(new AggregateException(""));
        public static int ApplicationExceptionBases() => Hierarchy.Bases(new ApplicationException(""));
        public static int SystemExceptionBases() => Hierarchy.Bases(new SystemException(""));
        public static int ArithmeticExceptionBases() => Hierarchy.Bases(new ArithmeticException(""));
        public static int DivideByZeroExceptionBases() => Hierarchy.Bases(new DivideByZeroException(""));
        public static int OverflowExceptionBases() => Hierarchy.Bases(new OverflowException(""));
        public static int ArrayTypeMismatchExceptionBases() =>
            Hierarchy.Bases(new ArrayTypeMismatchException(""));
        public static int FormatExceptionBases() => Hierarchy.Bases(new FormatException(""));
        public static int IndexOutOfRangeExceptionBases() =>
            Hierarchy.Bases(new IndexOutOfRangeException(""));
        public static int InvalidCastExceptionBases() => Hierarchy.Bases(new InvalidCastException(""));
        public static int InvalidOperationExceptionBases() =>
            Hierarchy.Bases(new InvalidOperationException(""));
        public static int NotImplementedExceptionBases() => Hierarchy.Bases(new NotImplementedException(""));
        public static int NotSupportedExceptionBases() => Hierarchy.Bases(new NotSupportedException(""));
        public static int PlatformNotSupportedExceptionBases() =>
            Hierarchy.Bases(new PlatformNotSupportedException(""));
        public static int NullReferenceExceptionBases() => Hierarchy.Bases(new NullReferenceException(""));
        public static int OperationCanceledExceptionBases() =>
            Hierarchy.Bases(new OperationCanceledException(""));
        public static int OutOfMemoryExceptionBases() => Hierarchy.Bases(new OutOfMemoryException(""));
        public static int StackOverflowExceptionBases() => Hierarchy.Bases(new StackOverflowException(""));
        public static int TimeoutExceptionBases() => Hierarchy.Bases(new TimeoutException(""));
        public static int UnauthorizedAccessExceptionBases() =>
            Hierarchy.Bases(new UnauthorizedAccessException(""));
        public static int ArgumentExceptionBases() => Hierarchy.Bases(new ArgumentException(""));
        public static int ObjectDisposedExceptionBases() => Hierarchy.Bases(new ObjectDisposedException(""));
        public static int ArgumentNullExceptionBases() => Hierarchy.Bases(new ArgumentNullException(""));
        public static int ArgumentOutOfRangeExceptionBases() =>
            Hierarchy.Bases(new ArgumentOutOfRangeException(""));
        public static int KeyNotFoundExceptionBases() => Hierarchy.Bases(new KeyNotFoundException(""));
        public static int SwitchExpressionExceptionBases() =>
            Hierarchy.Bases(new SwitchExpressionException(""));
        public static int TaskCanceledExceptionBases() => Hierarchy.Bases(new TaskCanceledException(""));
        public static int XmlExceptionBases() => Hierarchy.Bases(new XmlException(""));
        public static int IOExceptionBases() => Hierarchy.Bases(new IOException(""));
        public static int DirectoryNotFoundExceptionBases() =>
            Hierarchy.Bases(new DirectoryNotFoundException(""));
        public static int EndOfStreamExceptionBases() => Hierarchy.Bases(new EndOfStreamException(""));
        public static int FileNotFoundExceptionBases() => Hierarchy.Bases(new FileNotFoundException(""));
        public static int InvalidDataExceptionBases() => Hierarchy.Bases(new InvalidDataException(""));

        public static int ThrowIfNull(string s) { ArgumentNullException.ThrowIfNull(s); return 0; }
        public static int ThrowIfZero(int a) { ArgumentOutOfRangeException.ThrowIfZero(a); return 0; }
        public static int ThrowIfNegative(int a) { ArgumentOutOfRangeException.ThrowIfNegative(a); return 0; }

        public static int ThrowIfNegativeOrZero(int a)
        {
            ArgumentOutOfRangeException.ThrowIfNegativeOrZero(a);
            return 0;
        }

        public static int ThrowIfLessThan(int a, int b)
        {
            ArgumentOutOfRangeException.ThrowIfLessThan(a, b);
            return 0;
        }

        public static int ThrowIfLessThanOrEqual(int a, int b)
        {
            ArgumentOutOfRangeException.ThrowIfLessThanOrEqual(a, b);
            return 0;
        }

        public static int ThrowIfGreaterThan(int a, int b)
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThan(a, b);
            return 0;
        }

        public static int ThrowIfGreaterThanOrEqual(int a, int b)
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual(a, b);
            return 0;
        }
    }
}

static class Hierarchy
{
    public static int Bases(Exception e) =>
        (e is ArgumentException ? 1 : 0)
        + (e is ArithmeticException ? 2 : 0)
        + (e is IOException ? 4 : 0)
        + (e is InvalidOperationException ? 8 : 0)
        + (e is NotSupportedException ? 16 : 0)
        + (e is OperationCanceledException ? 32 : 0)
        + (e is SystemException ? 64 : 0);
}
