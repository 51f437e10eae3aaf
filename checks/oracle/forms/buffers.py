"""Loops that copy through a buffer, and refill or flush it when it runs out."""

from checks.oracle.vocabulary import Driver, Form

SOURCE = """
public class Source
{
    public Stream Input;
    public byte[] Buffer;
    public int Position;
    public int Limit;
    public bool Refill() { Position = 0; Limit = Input.Read(Buffer, 0, Buffer.Length); return Limit > 0; }
    public bool Refill() { Position = 0; Limit = Input.Read(Buffer, 0, Buffer.Length); return Limit >= 0; }
    public bool Refill() { int got = Input.Read(Buffer, 0, Buffer.Length); if (got > 0) Limit = got; Position = 0; return Limit > 0; }
    public bool Refill() { Limit += Input.Read(Buffer, Limit, Buffer.Length - Limit); return Input.Position < Input.Length; }
    public void Flush() { Position = 0; }
    public void Flush() { if (Limit > 0) Position = 0; }
    public void Flush() { Position = Limit; }
    public int Take() { if (Position >= Limit && !Refill()) return -1; return Buffer[Position++]; }
    public int Take() { if (Position == Limit) Refill(); return Position < Limit ? Buffer[Position++] : -1; }
    public int Take() { if (Position >= Limit) Refill(); return Buffer[Position++]; }
    public int Some(int wanted) { if (Position >= Limit && !Refill()) return 0;
        int size = Math.Min(wanted, Limit - Position); Position += size; return size; }
    public int Some(int wanted) { if (Position == Limit) Refill();
        int size = Math.Min(wanted, Limit - Position); Position += size; return size; }
    public void Put(int left) { if (Buffer.Length == 0) return;
        while (left > 0) { if (Position >= Buffer.Length) Flush();
            int size = Math.Min(left, Buffer.Length - Position); Position += size; left -= size; } }
    public void Put(int left) {
        while (left > 0) { if (Position == Buffer.Length) Flush();
            int size = Math.Min(left, Buffer.Length - Position); Position += size; left -= size; } }
    public void Put(int left) {
        while (left > 0) { int size = Math.Min(left, Buffer.Length - Position);
            Array.Clear(Buffer, Position, size); Position += size; left -= size; if (Position == Buffer.Length) Flush(); } }
}
"""

CONSUME = "source.Position += size; $v -= size;"
READ = f"size = Math.Min($v, source.Limit - source.Position); {CONSUME}"
WRITE = f"size = Math.Min($v, source.Buffer.Length - source.Position); {CONSUME}"

BUFFERS = Form(
    "buffers",
    [
        Driver(
            "$v > 0",
            [
                f"if (source.Position == source.Limit) source.Refill(); {READ}",
                f"if (source.Position == source.Limit && !source.Refill()) break; {READ}",
                f"if (source.Position >= source.Limit && !source.Refill()) break; {READ}",
                "$v -= source.Some($v);",
                "size = source.Some($v); if (size == 0) break; $v -= size;",
                "size = source.Some($v); if (size <= 0) break; $v -= size;",
            ],
        ),
        Driver(
            "$v > 0",
            [
                f"if (source.Position == source.Buffer.Length) source.Flush(); {WRITE}",
                f"if (source.Position >= source.Buffer.Length) source.Flush(); {WRITE}",
                "source.Put($v); $v--;",
            ],
            ["", "if (source.Buffer.Length == 0) return 0;"],
        ),
        Driver("source.Take() >= 0", ["", "", "source.Position--;", "source.Flush();"]),
        Driver("source.Some($c) > 0", ["", "source.Take();", "source.Flush();"]),
        Driver(
            "source.Position < source.Limit || source.Refill()",
            ["source.Position++;", "source.Position = source.Limit;", "source.Some($v);"],
        ),
    ],
    conditions=["flag", "$v == $c", "source.Buffer[source.Position] == 0", "source.Take() == 1"],
    noise=["total++;", "source.Flush();", "source.Refill();", "source.Input.Position = 0;"],
    frame="int size = 0;\n$loops",
    helpers=SOURCE,
    # A negative size doubles what is left.
    has_one_loop=True,
)
