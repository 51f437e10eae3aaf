// Readers, which cannot go back, enumerators, which can, and chains of links.
using System;
using System.Collections.Generic;
using System.Data.Common;
using System.IO;
using System.Xml;

class Sources
{
    void Readers(XmlReader xml, XmlReader other, Action callback)
    {
        while (xml.Read()) Log.Write(xml); // by xml.Left
        while (xml.Read()) callback(); // by xml.Left
        while (xml.IsStartElement()) Child(xml); // by xml.Left
        while (xml.IsStartElement()) ChildIfKnown(xml); // unproved
        while (xml.IsStartElement()) Child(other); // unproved
        while (xml.IsStartElement()) Log.Write(xml); // unproved
        while (xml.Read()) xml = Log.Open(); // unproved
        while (xml.ReadToFollowing("a")) Log.Write(xml); // by xml.Left
        while (!xml.EOF) xml.Skip(); // unproved
        while (xml.NodeType != XmlNodeType.None) xml.Skip(); // by xml.Left
        while (xml.MoveToNextAttribute()) Log.Write(xml.Name); // by xml.AttributesLeft
        while (xml.MoveToNextAttribute()) xml.ReadString(); // unproved
        while (xml.ReadAttributeValue()) Log.Write(xml.Name); // by xml.PartsLeft
    }

    // Each has a method of its own, since a reader that may have broken stays so.
    void ClosesFirst(XmlReader xml) {
        while (!xml.EOF) { xml.Close(); xml.Read(); }; // unproved
    }
    void Catches(XmlReader xml) {
        while (!xml.EOF) try { xml.Read(); } catch (XmlException) { }; // unproved
    }
    void ClosesLast(XmlReader xml) {
        while (!xml.EOF) { xml.Read(); xml.Close(); }; // unproved
    }
    void Disposes(XmlReader xml) {
        while (!xml.EOF) { xml.Read(); xml.Dispose(); }; // unproved
    }
    void Uses(XmlReader xml) {
        while (!xml.EOF) { using (xml) xml.Read(); }; // unproved
    }
    void CatchesSecond(XmlReader xml) {
        while (!xml.EOF) { xml.Read(); try { xml.Read(); } catch (XmlException) { } }; // unproved
    }
    void HelperCatches(XmlReader xml) {
        while (!xml.EOF) { xml.Read(); TryChild(xml); }; // unproved
    }
    void CatchesInTest(XmlReader xml) {
        for (;;) try { if (!xml.ReadToFollowing("a")) break; } catch (XmlException) { }; // unproved
    }
    void CaughtBefore(XmlReader xml) {
        while (xml.Depth > 1) xml.Read(); // by xml.Left
        try { xml.Read(); } catch (XmlException) { }
        while (!xml.EOF) xml.Read(); // unproved
        while (xml.MoveToNextAttribute()) Log.Write(0); // by xml.AttributesLeft
    }
    void HelperCaughtBefore(XmlReader xml) {
        TryChild(xml);
        while (xml.Depth > 0) xml.Read(); // unproved
    }
    void Retries(XmlReader xml) {
        for (int i = 0; i < 3; i++) // by 3 - i
            try {
                while (!xml.EOF) xml.Read(); // unproved
            } catch (XmlException) { }
    }
    void CatchesAfter(XmlReader xml) {
        try {
            while (!xml.EOF) xml.Read(); // by xml.Left
        } catch (XmlException) { }
    }

    void Rows(DbCommand command)
    {
        var rows = command.ExecuteReader();
        while (rows.Read()) try { Log.Write(rows); } catch (Exception) { }; // by rows.Left
    }

    void Texts(StreamReader text, Stream bytes)
    {
        while (!text.EndOfStream) text.BaseStream.ReadByte(); // unproved
        var made = new StreamReader(bytes);
        while (made.Peek() >= 0) bytes.ReadByte(); // unproved
    }

    void Nodes(LinkedList<int> list, LinkedListNode<int> node)
    {
        for (var it = node; it != null; it = it.Next) Log.Write(0); // by it.ToLast
        for (var it = node; it != null; it = it.Next) list.AddLast(0); // unproved
    }

    void Enumerators(IEnumerator<int> items)
    {
        while (items.MoveNext()) Log.Write(items.Current); // by items.End - items.Next
        while (items.MoveNext()) items.Reset(); // unproved
        while (items.MoveNext()) Again(items); // unproved
        while (items.MoveNext()) if (items.Current < 0) Later(items); // unproved
    }

    void Chains(Scope scope, Ring ring, Knot knot, Lent lent, Late late, Sure sure)
    {
        while (scope != null) scope = scope.Outer; // by depth(scope)
        while (ring != null) ring = ring.Next; // unproved
        while (knot != null) knot = knot.Next; // unproved
        while (lent != null) lent = lent.Next; // unproved
        while (late != null) late = late.Next; // unproved
        while (sure != null) sure = sure.Next; // unproved
    }

    static void Child(XmlReader xml) { xml.ReadStartElement(); Log.Write(xml); }
    static void ChildIfKnown(XmlReader xml) { if (xml.IsStartElement("a")) Child(xml); }
    static void TryChild(XmlReader xml) { try { Child(xml); } catch (XmlException) { } }
    static void Again(IEnumerator<int> items) => items.Reset();
    static void Later(IEnumerator<int> items) { Log.Write(0); Again(items); }

    class Scope
    {
        public readonly Scope Outer;
        public Scope(Scope outer) { Outer = outer; }
    }

    class Ring
    {
        public Ring Next;
        public Ring(Ring next) { Next = next; }
        public void Close() => Next = this;
    }

    class Lent
    {
        Lent next;
        public Lent Next => next;
        public Lent(Lent next) { this.next = next; }
        public static void Tie(Lent it) => Set(ref it!.next, it);
        static void Set(ref Lent link, Lent value) => link = value;
    }

    class Late
    {
        public static Late Last;
        public readonly Late Next;
        public Late(in Late next) { Last = this; Next = next; }
    }

    class Sure
    {
        public readonly Sure Next;
        public Sure() { Next! = this; }
    }

    class Knot
    {
        public readonly Knot Next;
        public Knot(Knot next) { Next = next ?? this; }
    }
}

namespace System.Own
{
    class Scope
    {
        readonly Scope outer;
        Scope(Scope outer) { this.outer = outer; }

        static void Climb(Scope scope)
        {
            while (scope != null) scope = scope.outer; // by depth(scope)
        }
    }
}
