namespace Examples;

public sealed class NodeReader(byte[] bytes)
{
    public int Position { get; private set; }

    public int Length => bytes.Length;

    public bool TryReadNode(out int node)
    {
        node = bytes[Position];
        if (node > 0x7F)
            return false;

        Position++;
        return true;
    }
}
