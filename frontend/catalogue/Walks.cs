// Library structures that are walked step by step. Only this is modelled: the walk is finite.

using System.Threading.Tasks;

namespace Prg
{
    [OneWay]
    public class Cursor
    {
        [NonNegative, OnlyFalls] int left;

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

        internal static void Grow(Node node)
        {
            Intrinsic.Assume(node != null);
            node.toFirst = node.toLast = Intrinsic.Unknown<int>();
        }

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
    // Its length is its number of base types. A generic definition has as many.
    [Immutable]
    public class Type
    {
        [Query] extern Type Base { get; }
        [Query] extern Type Definition { get; }
        [Query] extern Type Outer { get; }
        [Query] extern Type Element { get; }
        [NonNegative] readonly int toOutermost, toElement;

        public Type BaseType => Chain.Next(this, Base);

        public Type GetGenericTypeDefinition()
        {
            Type definition = Definition;
            Intrinsic.Assume(definition != null);
            Intrinsic.Assume(Intrinsic.Length(definition) <= Intrinsic.Length(this));
            return definition;
        }

        public Type DeclaringType
        {
            get { Type outer = Outer; if (outer != null) Chain.Descend(toOutermost, outer.toOutermost); return outer; }
        }

        [Query] public extern int GetArrayRank();
        public Type GetTypeInfo() => this;

        public Type GetElementType()
        {
            Type element = Element;
            if (element != null) Chain.Descend(toElement, element.toElement);
            return element;
        }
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
    [OneWay, StandIn(typeof(Common.DbDataReader))]
    public interface IDataReader : IDisposable
    {
        bool Read() { Intrinsic.Expect(this is Cursor); return Intrinsic.As<Cursor>(this).Advance(); }
        bool NextResult() => Read();
    }

    // These are listed for their types.
    public interface IDbCommand : IDisposable { [Call] IDataReader ExecuteReader(object behavior = null); }
    public interface IDbConnection : IDisposable { [Call] IDbCommand CreateCommand(); }
}

namespace System.Data.Common
{
    public abstract class DbDataReader : Cursor, IDataReader
    {
        // What is left counts both rows and results.
        public bool Read() => Advance();
        public bool NextResult() => Advance();
        public async Task<bool> ReadAsync(object cancellationToken = null) => Advance();
        public async Task<bool> NextResultAsync(object cancellationToken = null) => Advance();
        [Query] public extern int GetInt32(int ordinal);
        [Query] public extern long GetInt64(int ordinal);
        [Query] public extern string GetString(int ordinal);
        [Query] public extern string GetName(int ordinal);
        [Query] public extern object GetValue(int ordinal);
    }

    public abstract class DbCommand : IDbCommand
    {
        [Call] public extern DbDataReader ExecuteReader(object behavior = null);
        public async Task<DbDataReader> ExecuteReaderAsync(object behavior = null, object cancellationToken = null) =>
            ExecuteReader();
    }

    public abstract class DbConnection : IDbConnection { [Call] public extern DbCommand CreateCommand(); }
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

namespace System.Globalization
{
    // Its length is the number of parents up to the invariant culture, which is its own parent.
    [Immutable]
    public class CultureInfo
    {
        [Query] extern CultureInfo Wider { get; }
        [Query] extern string Tag { get; }

        public string Name => Intrinsic.Length(this) == 0 ? "" : Tag;

        public CultureInfo Parent
        {
            get
            {
                Intrinsic.Expect(false);
                if (Intrinsic.Length(this) == 0) return this;
                CultureInfo parent = Chain.Next(this, Wider);
                Intrinsic.Assume(parent != null);
                return parent;
            }
        }
    }
}
