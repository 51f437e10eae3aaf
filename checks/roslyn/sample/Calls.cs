// Calls whose targets are easy to get wrong. Each stands in a loop, so that it is compared.
using System.Collections.Generic;
using Sample.Extensions;
using static Sample.Helpers;
using Pair = Sample.Box<int>;

namespace Sample.Extensions
{
    static class Far
    {
        public static int Twice(this int value) => 0;
        public static int Only<T>(this IEnumerable<T> items) => 0;
    }
}

namespace Sample
{
    enum Mode { Off, On }

    static class Helpers
    {
        public static void Imported() { }
        public static int Twice(this long value) => 1;
    }

    class Box<T>
    {
        public T Value;
        public void Put(T value) { }
        public void Put(string text, int times = 1) { }
        public class Lid { public void Lift() { } }
    }

    interface IRun { void Run(); }
    class Plain : IRun { public void Run() { } }
    class Hidden : IRun { void IRun.Run() { } public void Run() { } }

    class Base
    {
        public virtual void Step(int count) { }
        public virtual void Turn() { }
        public void Shadowed() { }
        protected static void Inherited() { }
    }

    partial class Derived : Base
    {
        public override void Step(int count) { }
        public void Step(double share) { }
        public override void Turn() { }
        public new void Shadowed() { }
        partial void Hook();
    }

    partial class Derived
    {
        partial void Hook() { }

        static void Pick(int value) { }
        static void Pick(long value) { }
        static void Pick(uint value) { }
        static void Pick(ref int value) { }
        static void Pick(object value) { }
        static void Pick(string value) { }
        static void Pick(Mode value) { }
        static void Pick(params int[] values) { }
        static void Pick<T>(List<T> values) { }
        static void Named(int first = 0, int second = 0) { }
        static void Named(string first, int third) { }
        static T Same<T>(T value) => value;

        void Overloads(int n, byte small, char letter, List<int> list)
        {
            for (var i = 0; i < n; i++)
            {
                Pick(i);
                Pick(small);
                Pick(letter);
                Pick(i + 1L);
                Pick(3000000000);
                Pick(ref n);
                Pick(1.5);
                Pick("a" + i);
                Pick(Mode.On);
                Pick(i, i);
                Pick();
                Pick(list);
                Pick(Same(Mode.Off));
                Named(second: 1);
                Named(third: 1, first: null);
            }
        }

        void Receivers(int n, Base other, IRun runner, Hidden hidden, Box<Pair> boxes, int[] array)
        {
            void Local() { }
            while (n-- > 0)
            {
                Step(1);
                other.Step(1);
                base.Turn();
                Shadowed();
                other.Shadowed();
                Inherited();
                Imported();
                Hook();
                Local();
                runner.Run();
                hidden?.Run();
                boxes.Value.Put(1);
                boxes.Put("a");
                new Pair.Lid().Lift();
                n.Twice();
                array.Only();
            }
        }
    }
}
