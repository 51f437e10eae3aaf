// The exceptions that models throw and handlers name, with their real bases.

namespace System
{
    public class Exception
    {
        [Query] extern Exception Cause { get; }
        public Exception InnerException => Chain.Next(this, Cause);
    }

    public class AggregateException : Exception { }
    public class ApplicationException : Exception { }
    public class SystemException : Exception { }
    public class ArithmeticException : SystemException { }
    public class DivideByZeroException : ArithmeticException { }
    public class OverflowException : ArithmeticException { }
    public class ArrayTypeMismatchException : SystemException { }
    public class FormatException : SystemException { }
    public class IndexOutOfRangeException : SystemException { }
    public class InvalidCastException : SystemException { }
    public class InvalidOperationException : SystemException { }
    public class NotImplementedException : SystemException { }
    public class NotSupportedException : SystemException { }
    public class PlatformNotSupportedException : NotSupportedException { }
    public class NullReferenceException : SystemException { }
    public class OperationCanceledException : SystemException { }
    public class OutOfMemoryException : SystemException { }
    public class StackOverflowException : SystemException { }
    public class TimeoutException : SystemException { }
    public class UnauthorizedAccessException : SystemException { }
    public class ArgumentException : SystemException { }

    public class ObjectDisposedException : InvalidOperationException
    {
        public static void ThrowIf(bool condition, object instance) =>
            Intrinsic.Require<ObjectDisposedException>(!condition);
    }

    public class ArgumentNullException : ArgumentException
    {
        public static void ThrowIfNull(object argument, string paramName = null) =>
            Intrinsic.Require<ArgumentNullException>(argument != null);
    }

    public class ArgumentOutOfRangeException : ArgumentException
    {
        public static void ThrowIfZero(long value, string paramName = null) =>
            Intrinsic.Require<ArgumentOutOfRangeException>(value != 0);
        public static void ThrowIfNegative(long value, string paramName = null) =>
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= value);
        public static void ThrowIfNegativeOrZero(long value, string paramName = null) =>
            Intrinsic.Require<ArgumentOutOfRangeException>(0 < value);
        public static void ThrowIfLessThan(long value, long other, string paramName = null) =>
            Intrinsic.Require<ArgumentOutOfRangeException>(other <= value);
        public static void ThrowIfLessThanOrEqual(long value, long other, string paramName = null) =>
            Intrinsic.Require<ArgumentOutOfRangeException>(other < value);
        public static void ThrowIfGreaterThan(long value, long other, string paramName = null) =>
            Intrinsic.Require<ArgumentOutOfRangeException>(value <= other);
        public static void ThrowIfGreaterThanOrEqual(long value, long other, string paramName = null) =>
            Intrinsic.Require<ArgumentOutOfRangeException>(value < other);
    }
}

namespace System.Collections.Generic { public class KeyNotFoundException : SystemException { } }
namespace System.Runtime.CompilerServices
{
    public class SwitchExpressionException : InvalidOperationException { }
}
namespace System.Threading.Tasks { public class TaskCanceledException : OperationCanceledException { } }
namespace System.Xml { public class XmlException : SystemException { } }

namespace System.IO
{
    public class IOException : SystemException { }
    public class DirectoryNotFoundException : IOException { }
    public class EndOfStreamException : IOException { }
    public class FileNotFoundException : IOException { }
    public class InvalidDataException : SystemException { }
}
