"""Loops over numbers, arrays, collections and streams, and recursion."""

from checks.oracle.vocabulary import Driver, Form

RISE = ["$v++;", "$v++;", "$v += $c;", "$v = Help.Next($v);", "Help.Bump(ref $v);", "$v += tiny;"]
RISE += ["Help.BumpCopy($v);", "$v = $v++;", "$v = Math.Max($v, $c);", "checked { $v++; }"]
DRIVERS = [
    Driver("$v < $w", [*RISE, "$w--;", "($v, $w) = ($v + 1, $w - 1);"]),
    Driver(
        "$v < $w",
        ["$v = $v + ($w - $v) / 2;", "$v = $v + ($w - $v) / 2 + 1;", "$w = $v + ($w - $v) / 2;"],
    ),
    Driver("$v <= $c", RISE),
    Driver(
        "$v > 0",
        ["$v--;", "$v -= $c;", "$v /= 2;", "$v >>= 1;", "$v %= $c;", "$v -= Math.Min($v, tiny);"],
    ),
    Driver("$v >= 0", ["$v--;", "$v /= 2;", "$v = $v / 2 - 1;"]),
    Driver(
        "$v > 0 && $w > 0",
        [
            "if ($v > $w) $v -= $w; else $w -= $v;",
            "($v, $w) = ($w, $v - 1);",
            "($v, $w) = ($w, $v);",
        ],
    ),
    Driver(
        "$v > 0 || $w > 0",
        [
            "if ($v > 0) $v--; else $w--;",
            "if ($w > 0) $w--; else { $v--; $w = $c; }",
            "if ($v > 0) $v--;",
        ],
    ),
    Driver(
        "$v < $c && $w < $c",
        ["if ($v < $w) $v++; else $w++;", "if ($v < $w) $v++; else if ($w < $v) $w++;"],
    ),
    Driver("tiny < $v * 40", ["tiny++;", "tiny += $c;"]),
    Driver("tiny >= $c - 1", ["tiny--;", "tiny /= 2;"]),
    Driver("half != $c", ["half++;", "half--;", "half += 2;"]),
    Driver(
        "bits != 0",
        ["bits >>= 1;", "bits /= $c;", "bits &= bits - 1;", "(bits, mask) = (mask % bits, bits);"],
    ),
    Driver("!flag", ["flag = true;", "flag = $v++ > $c;", "flag = $v > $c;"]),
    Driver(
        "cell.Value < $c", ["Help.Bump(cell);", "Help.Bump(twin);", "cell.Value++; twin.Value--;"]
    ),
    Driver(
        "pair.Left < $c",
        ["pair.Bump();", "Help.BumpCopy(pair);", "{ var copy = pair; copy.Bump(); }"],
    ),
    Driver(
        "$v < data.Length",
        [
            *RISE,
            "$v += data[$v];",
            "$v += 1 + data[$v];",
            "$v = data[$v];",
            "Help.TryTake(data, ref $v);",
        ],
    ),
    Driver("data[$v] != 0", ["$v++;", "data[$v]--;", "$v = ($v + 1) % data.Length;"]),
    Driver(
        "$v < text.Length", [*RISE, "$v = text.IndexOf('a', $v) + 1;", "text = text.Remove($v, 1);"]
    ),
    Driver("($v = text.IndexOf('a', $v)) >= 0", ["$v++;", "text = text.Remove($v, 1);", ""]),
    Driver(
        "text.Length > 0",
        [
            "text = text.Substring(1);",
            "text = text.Trim();",
            "text = text[..^1];",
            "text.Substring(1);",
        ],
    ),
    Driver("$v < list.Count", [*RISE, "list.RemoveAt($v);", "$v++; other.Add(0);"]),
    Driver(
        "list.Count > 0",
        [
            "list.RemoveAt(0);",
            "list.RemoveAt(list.Count - 1);",
            "other.Clear();",
            "other.Add(list[0]); list.RemoveAt(0);",
        ],
    ),
    Driver("list.Count < $v", ["list.Add(0);", "other.Add(0);", "list.Add(0); other.RemoveAt(0);"]),
    Driver(
        "queue.Count > 0", ["queue.Dequeue();", "queue.Peek();", "queue.Enqueue(queue.Dequeue());"]
    ),
    Driver(
        "queue.TryDequeue(out $v)",
        ["", "if ($v > $c) queue.Enqueue($v);", "if ($v > 0) queue.Enqueue($v - 1);"],
    ),
    Driver(
        "stack.Count != 0",
        ["stack.Pop();", "Help.TryPop(stack);", "if (!Help.TryPop(stack)) break;"],
    ),
    Driver(
        "stream.Position < stream.Length",
        [
            "stream.ReadByte();",
            "stream.Read(data, 0, data.Length);",
            "stream.Seek(stream.ReadByte() - $c, SeekOrigin.Current);",
            "stream.WriteByte(0);",
        ],
    ),
    Driver(
        "$v < data.Length",
        [
            "$v += stream.Read(data, $v, data.Length - $v);",
            "$w = stream.Read(data, $v, data.Length - $v); if ($w == 0) break; $v += $w;",
        ],
    ),
    Driver("($v = stream.ReadByte()) != $c", ["", "if ($v < 0) break;", "stream.Position = $v;"]),
    Driver("stream.Read(data, 0, data.Length) > 0", ["", "stream.Position--;"]),
    Driver(
        "reader.Peek() >= 0",
        ["reader.Read();", "reader.ReadLine();", "if (reader.Peek() == 'a') reader.Read();"],
    ),
    Driver(
        '(text = reader.ReadLine()) != "a"', ["", "if (text == null) break;", "$v = text.Length;"]
    ),
]
LARGE_DRIVERS = [
    Driver("near < top", ["near++;", "near += $c;", "top--;"]),
    Driver("near <= top", ["near++;", "checked { near++; }"]),
]

CONDITIONS = [
    "$v < $w",
    "$v == $c",
    "$v != $w",
    "$v % 2 == 0",
    "$v > 0 && $w < $c",
    "$v is > 0 and < 4",
]
CONDITIONS += ["flag", "!flag", "data[$v] == 0", "text[$v] == 'a'", "char.IsWhiteSpace(text[0])"]
CONDITIONS += [
    "list.Count > $c",
    "queue.Peek() < $v",
    "cell == twin",
    "$v++ < $c",
    "reader.Peek() < 0",
]
CONDITIONS += ["!Help.TryTake(data, ref $v)", "stream.ReadByte() == 0", 'text.StartsWith("a")']

NOISE = [
    "$v++;",
    "$v--;",
    "$v = $c;",
    "$v = $w;",
    "$v = -$v;",
    "($v, $w) = ($w, $v);",
    "flag = !flag;",
]
NOISE += ["total += $v;", "total++;", "total = $c / $v;", "total += data[$v];", "data[0] = $c;"]
NOISE += ["Help.Bump(ref $v);", "Help.Bump(twin);", "Help.Check($v);", "total += int.Parse(text);"]
NOISE += [
    "other.Add($v);",
    "queue.Enqueue($c);",
    "stack.Push($v);",
    "stream.Position = 0;",
    "cell = twin;",
]

BASIC = Form("basic", DRIVERS, CONDITIONS, NOISE)

# Each stands for a recursive method's test for its base case, and for arguments of its calls.
BASE_CASES = [
    "a <= 0",
    "a <= 0 || b <= 0",
    "a >= b",
    "a == 0",
    "a < $c",
    "b > $c",
    "a >= data.Length",
]
ARGUMENTS = ["a - 1, b", "a - 1, b", "a, b - 1", "a + 1, b", "b, a", "b, a - 1", "a / 2, b", "a, b"]
ARGUMENTS += ["a - 1, b + 1", "a++, b", "a - 1, $c", "a + data[a], b", "a % $c, b"]
