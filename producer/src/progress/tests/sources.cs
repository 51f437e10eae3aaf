// Readers, which cannot go back, enumerators, which can, and chains of links.
using System;
using System.Collections.Generic;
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
        while (!xml.EOF) { xml.Close(); xml.Read(); }; // unproved
        while (!xml.EOF) try { xml.Read(); } catch (XmlException) { }; // unproved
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
