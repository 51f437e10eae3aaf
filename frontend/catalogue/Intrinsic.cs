// What models are written with. README.md gives the meaning of each member.

namespace Prg
{
    static class Intrinsic
    {
        public static extern void Assume(bool test);
        public static extern void Expect(bool test);
        public static extern void Require<E>(bool test);
        public static extern void Halt();
        public static extern T Get<T>(object holder, long index);
        public static extern void Set<T>(object holder, long index, T value);
        public static extern int Length(object holder);
        public static extern T Allocate<T>(int length);
        public static extern T Unknown<T>();
        public static extern T As<T>(object value);
    }
}
