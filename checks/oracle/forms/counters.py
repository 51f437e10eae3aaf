"""Counters that may miss their bound: strides, inclusive bounds and shifts."""

from checks.oracle.vocabulary import Driver, Form

ENDS = ["end = data.Length;", "end = data.Length * 2;", "end = data.Length & ~1;", "end = 12;"]
ENDS += ["end = data.Length * 2; at = 1;", "end = $v;", "end = data.Length; at = $c;"]
ENDS += ["end = data.Length; if (end % 2 != 0) return 0;", "step = $c; end = step * data.Length;"]

STRIDES = Form(
    "strides",
    [
        Driver("at != end", ["at++;", "at += 2;", "at += 2;", "at += step;", "end -= 2;"], ENDS),
        Driver(
            "at != end",
            ["at++; end--;", "at += at < end ? 1 : -1;", "at += at < end ? 2 : -2;"],
            ENDS,
        ),
        Driver("end != 0", ["end--;", "end -= 2;", "end -= step;"], ENDS),
        Driver(
            "at != end",
            ["at += step;"],
            [
                "at = $v; end = $w; step = at < end ? 1 : -1;",
                "at = $v; end = $w; step = Math.Sign(end - at);",
                "at = $v; end = $w; step = end > 0 ? 1 : -1;",
                "at = flag ? 0 : data.Length - 1; end = flag ? data.Length : -1; step = flag ? 1 : -1;",
            ],
        ),
        Driver("at < end", ["at += step;"], ["end = 9; step = tiny;", "end = 9; step = tiny + 1;"]),
    ],
    conditions=["flag", "at == $c", "data[at] == 0"],
    noise=["total++;", "total += data[at];", "at++;", "step = -step;"],
    frame="int at = 0, end = 0, step = 2;\n$loops",
    has_one_loop=True,
)

# Each count starts close to int.MaxValue, so it ends or wraps within a few passes.
TALLY = """
public class Tally
{
    private static int Count$id(int first, int last = int.MaxValue) { int sum = 0;
        for (int i = first; i <= last; i++) { sum++; }
        return sum; }
    private static int Count$id(int first, int last = int.MaxValue) { int sum = 0; if (last == 3) last = int.MaxValue;
        for (int i = first; i <= last; i++) { sum++; }
        return sum; }
    private static int Count$id(int first, int last = int.MaxValue) { int sum = 0;
        for (int i = first; i < last; i += 2) { sum++; }
        return sum; }
    private static int Relay$id(int first, int last) => Count$id(first, last);
    private static int Relay$id(int first, int last) => Count$id(last, first);
    public static int Sized(int first, List<int> items) => Count$id(first, items.Count);
    public static int Sized(int first, List<int> items) => Count$id(first, items.Count - 1);
    public static int Sized(int first, List<int> items) => Relay$id(first, items.Count & 3);
    public static int Sized(int first, List<int> items) => Count$id(first, int.MaxValue - items.Count);
    public static int Sized(int first, List<int> items) => Count$id(first, (items.Count - 1) >>> 1);
    public static int Open(int first, int last) => 0;
    public static int Open(int first, int last) => Count$id(first, 7);
    public static int Open(int first, int last) => Count$id(first, last);
    public static int Open(int first, int last) => Relay$id(first, last);
    public static int Open(int first, int last) => Count$id(first);
    public static int Open(int first, int last) => Count$id(last: last, first: int.MaxValue - 2);
    public static int Open(int first, int last) { Func<int, int, int> count = Count$id; return count(first, last); }
    public static int Open(int first, int last) { Func<int> count = () => Count$id(first, last); return count(); }
    public static int Open(int first, int last) => Inner.Call(first, last);
    public static int Open(int first, int last) { int small = 7; Widen(ref small); return Count$id(first, small); }
    private static class Inner { public static int Call(int first, int last) => Tally.Count$id(first, last); }
    private static void Widen(ref int value) { value = int.MaxValue; }
}
"""

BOUNDS = Form(
    "bounds",
    drivers=[],
    conditions=[],
    noise=[],
    frame="total = flag ? Tally.Sized(near, list) : Tally.Open(near, top);",
    helpers=TALLY,
)

HALVINGS = ["$x >>= 1;", "$x >>>= 1;", "$x >>= $c;", "$x >>= $c - 1;", "$x >>= 32;", "$x >>>= 64;"]
HALVINGS += ["$x >>= $w;", "$x >>>= tiny;", "$x /= 2;", "$x <<= 1;", "$x >>= 8;"]
DOUBLINGS = ["$x <<= 1;", "$x <<= $c;", "$x *= 2;", "$x += $x;", "$x <<= 32;", "$x <<= 1; $x |= 1;"]


def shifts_of(variable: str) -> list[Driver]:
    halvings = [step.replace("$x", variable) for step in HALVINGS]
    doublings = [step.replace("$x", variable) for step in DOUBLINGS]
    return [
        Driver(f"{variable} != 0", halvings),
        Driver(f"{variable} > 0", halvings),
        Driver(f"({variable} & 1) == 0", halvings),
        Driver(f"{variable} < top", doublings, ["", f"{variable} = 1;"]),
        Driver(f"{variable} < 100", doublings, ["", f"{variable} = 1;"]),
    ]


SHIFTS = Form(
    "shifts",
    [
        *(driver for name in ["$v", "bits", "half", "wide"] for driver in shifts_of(name)),
        Driver("$v != 0", ["$v = (int)((uint)$v >> 1);", "$v = (int)((ulong)$v >> 1);"]),
        Driver("(uint)$v >= 128", ["$v >>= 7;", "$v >>>= 7;"]),
        Driver("$v > 1", ["$v = ($v + 1) >> 1;", "$v = ($v + 2) >> 1;"]),
    ],
    conditions=["flag", "$v == $c", "($v & 1) == 0"],
    noise=["total++;", "$v = -$v;", "$v |= 1;"],
    has_one_loop=True,
)
