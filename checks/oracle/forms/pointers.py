"""Pointers that walk a pinned array. One is read only just after both of its bounds are tested."""

from checks.oracle.vocabulary import Driver, Form

INSIDE = "p >= start && p < end"
FORWARDS = ["p++;", "p++;", "p += $c;", "p += 2;", "p += tiny;", "end--;", "p = p++;", "p = &p[1];"]
FORWARDS += [f"if ({INSIDE}) p += *p;", f"if ({INSIDE}) p += 1 + *p; else break;", "p++; end--;"]
FORWARDS += ["p = (byte*)((int*)p + 1);", "p = (byte*)((long)(p + 1) & ~3L);", "p = start + $c;"]
FORWARDS += ["Move.On(ref p);", "p = Move.Past(p);", "{ byte** at = &p; p++; (*at)--; }"]

MOVE = """
public static unsafe class Move
{
    public static void On(ref byte* at) { at++; }
    public static void On(ref byte* at) { byte* copy = at; copy++; }
    public static byte* Past(byte* at) => at + 1;
    public static byte* Past(byte* at) => at++;
}
"""

POINTERS = Form(
    "pointers",
    [
        Driver("p < end", FORWARDS),
        Driver("p != end", FORWARDS),
        Driver("end - p >= $c", FORWARDS),
        Driver("(uint)(end - p) > 0", FORWARDS[:4]),
        Driver(f"{INSIDE} && *p != 0", FORWARDS),
        Driver("p > start", ["p--;", "p -= $c;", "p -= tiny;"], ["p = end;"]),
        Driver("(int*)p != (int*)end", ["p = (byte*)((int*)p + 1);"]),
        Driver(
            "$v > 0",
            ["p++; $v--;", "{ int local = $v; int* at = &local; local--; ++*at; $v = local; }"],
        ),
    ],
    conditions=["flag", "$v == $c", f"{INSIDE} && *p == 0", "p == start"],
    noise=["total++;", "p--;", "p = start;", f"if ({INSIDE}) *p = $c;"],
    # The end only falls, so it stays in the array. An empty array would be pinned at address 0.
    frame="""\
if (data.Length == 0) return 0;
unsafe { fixed (byte* start = data) {
byte* p = start, end = start + data.Length;
$loops
} }""",
    helpers=MOVE,
    has_one_loop=True,
)
