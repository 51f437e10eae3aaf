// Library structures that are walked step by step. Only this is modelled: the walk is finite.

namespace Prg
{
    public class Cursor
    {
        [NonNegative] int left;

        internal bool Advance()
        {
            if (left == 0) return false;
            left--;
            return true;
        }
    }

    // A node of a tree. Its distances hold until outside code is handed the tree.
    public class Node
    {
        [NonNegative] int toRoot, toFirst, toLast;

        internal T Above<T>(T node)
        {
            if (node != null) Chain.Descend(toRoot, Intrinsic.As<Node>(node).toRoot);
            return node;
        }

        internal T Before<T>(T node)
        {
            if (node != null) Chain.Descend(toFirst, Intrinsic.As<Node>(node).toFirst);
            return node;
        }

        internal T After<T>(T node)
        {
            if (node != null) Chain.Descend(toLast, Intrinsic.As<Node>(node).toLast);
            return node;
        }
    }

    static class Chain
    {
        // The first test names the distance alone, so that a proof takes it for a measure.
        public static void Descend(int distance, int next)
        {
            Intrinsic.Assume(0 < distance);
            Intrinsic.Assume(next < distance);
        }

        // A link that is fixed when its object is made. The distance to the end is the object's length.
        public static T Next<T>(object from, T next)
        {
            if (next != null) Descend(Intrinsic.Length(from), Intrinsic.Length(next));
            return next;
        }
    }
}

namespace System
{
    [Immutable]
    public class Type
    {
        [Query] extern Type Base { get; }

        public Type BaseType => Chain.Next(this, Base);
    }
}

namespace System.Collections.Generic
{
    public class LinkedListNode<T> : Node
    {
        [Query] extern LinkedListNode<T> Following { get; }
        [Query] extern LinkedListNode<T> Preceding { get; }
        [Query] public extern T Value { get; }

        public LinkedListNode<T> Next => After(Following);
        public LinkedListNode<T> Previous => Before(Preceding);
    }
}

namespace System.Data
{
    [StandIn(typeof(Common.DbDataReader))]
    public interface IDataReader : IDisposable
    {
        bool Read() { Intrinsic.Expect(this is Cursor); return Intrinsic.As<Cursor>(this).Advance(); }
    }
}

namespace System.Data.Common
{
    public abstract class DbDataReader : Cursor, IDataReader
    {
        public bool Read() => Advance();
        [Query] public extern int GetInt32(int ordinal);
        [Query] public extern long GetInt64(int ordinal);
        [Query] public extern string GetString(int ordinal);
        [Query] public extern object GetValue(int ordinal);
    }
}

namespace System.Text.RegularExpressions
{
    // Its length is the number of matches left, itself among them.
    [Immutable]
    public class Match
    {
        [Query] extern Match Following { get; }

        public bool Success => Intrinsic.Length(this) > 0;

        public Match NextMatch()
        {
            if (!Success) return this;
            Match next = Chain.Next(this, Following);
            Intrinsic.Assume(next != null);
            return next;
        }
    }
}

namespace System.Xml
{
    public abstract class XmlNode : Node
    {
        [Query] extern XmlNode Parent { get; }
        [Query] extern XmlNode Following { get; }
        [Query] extern XmlNode Preceding { get; }

        public XmlNode ParentNode => Above(Parent);
        public XmlNode NextSibling => After(Following);
        public XmlNode PreviousSibling => Before(Preceding);
    }
}

namespace System.Xml.XPath
{
    public abstract class XPathNodeIterator : Cursor
    {
        public bool MoveNext() => Advance();
    }
}
