// A simpler model of the library would let each of these loops repeat in the same state.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Xml;

namespace Cases.Library.NotStuck;

public sealed class Chore { public bool Done; }

public static class NotStuck
{
    public static void Prompt()
    {
        while (Console.ReadLine() != "quit") // expect: silent
            Console.WriteLine("Again?");
    }

    public static void FinishAll(List<Chore> chores)
    {
        var open = chores.Where(chore => !chore.Done);
        while (open.Any()) // expect: silent
            open.First().Done = true;
    }

    public static void EmptySet(HashSet<(int, int)> cells)
    {
        while (cells.Count > 0) // expect: silent
            cells.Remove(cells.First());
    }

    public static void UntilRepeated(byte[] links, int at)
    {
        var seen = new Dictionary<int, bool>();
        for (; at != 0; at = links[at]) // expect: silent
            seen.Add(at, true);
    }

    public static void SkipItems(XmlReader xml)
    {
        while (xml.Name == "item") // expect: silent
            xml.Read();
    }

    public static void Align(System.IO.BinaryWriter writer)
    {
        while (writer.BaseStream.Position % 4 != 0) // expect: silent
            writer.Write((byte)0);
    }
}
