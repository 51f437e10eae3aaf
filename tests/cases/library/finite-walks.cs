// Each loop walks a library structure that has an end.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Data;
using System.Text.RegularExpressions;
using System.Xml;

namespace Cases.Library.FiniteWalks;

public static class Walks
{
    public static int Causes(Exception error)
    {
        int causes = 0;
        for (; error != null; error = error.InnerException) // expect: progress
            causes++;
        return causes;
    }

    public static int Bases(Type type)
    {
        int bases = 0;
        for (; type != null; type = type.BaseType) // expect: progress
            bases++;
        return bases;
    }

    public static int Siblings(XmlNode node)
    {
        int siblings = 0;
        for (; node != null; node = node.NextSibling) // expect: progress
            siblings++;
        return siblings;
    }

    public static int Sum(LinkedList<int> list)
    {
        int sum = 0;
        for (var node = list.First; node != null; node = node.Next) // expect: progress
            sum += node.Value;
        return sum;
    }

    public static int Matches(Match match)
    {
        int matches = 0;
        for (; match.Success; match = match.NextMatch()) // expect: progress
            matches++;
        return matches;
    }

    public static int Rows(IDataReader rows)
    {
        int count = 0;
        while (rows.Read()) // expect: progress
            count++;
        return count;
    }

    public static int Entries(IDictionaryEnumerator entries)
    {
        int count = 0;
        while (entries.MoveNext()) // expect: progress
            count++;
        return count;
    }
}
