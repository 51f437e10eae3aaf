using System.Collections.Generic;

namespace Examples;

public sealed class NodeParser
{
    // TryReadNode fails without consuming, and the loop asks again at the same place.
    public List<int> ReadNodes(NodeReader reader)
    {
        var nodes = new List<int>();
        while (reader.Position < reader.Length)
        {
            if (!reader.TryReadNode(out var node))
                continue;

            nodes.Add(node);
        }
        return nodes;
    }
}
