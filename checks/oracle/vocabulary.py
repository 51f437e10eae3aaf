"""What every form of program shares: how a form is described, the parameters and the prelude.

No piece makes a small number large quickly, so a loop that ends does so well within the watchdog's
cap. `$v` and `$w` stand for two different integer variables, and `$c` for a small positive constant.
`$id` makes a name unique to its program.
"""

from dataclasses import dataclass, field


@dataclass
class Driver:
    """A guard, with steps of which some end the loop and some only look as if they did."""

    guard: str
    steps: list[str]
    # One of these comes just before the loop.
    starts: list[str] = field(default_factory=lambda: [""])


@dataclass
class Form:
    """A family of programs, and the pieces that they are made of."""

    name: str
    drivers: list[Driver]
    conditions: list[str]
    noise: list[str]
    # The method's body, in which the line `$loops` stands for the generated code.
    frame: str = "$loops"
    # Classes that the pieces use, as helpers.py reads them.
    helpers: str = ""
    # What a handler round a step may catch.
    exceptions: list[str] = field(default_factory=lambda: ["ArgumentException"])
    # A form whose steps make something large has one loop, since a second could end very late.
    has_one_loop: bool = False
    # Whether it hides one object behind two names, against what a counted loop's proof may assume.
    hides_aliases: bool = False
    # How many passes one counts for, where they get slower and slower.
    pass_weight: str = "1"


PARAMETERS = {
    "a": "int",
    "b": "int",
    "n": "int",
    "near": "int",
    "top": "int",
    "tiny": "byte",
    "half": "short",
    "bits": "uint",
    "mask": "uint",
    "flag": "bool",
    "text": "string",
    "data": "byte[]",
    "list": "List<int>",
    "other": "List<int>",
    "queue": "Queue<int>",
    "stack": "Stack<int>",
    "stream": "Stream",
    "reader": "TextReader",
    "cell": "Cell",
    "twin": "Cell",
    "wide": "long",
    "scanner": "Scanner",
    "second": "Scanner",
    "source": "Source",
    "xml": "XmlReader",
    "peer": "XmlReader",
    "link": "Link",
    "chain": "LinkedList<int>",
}
# These take values close to int.MaxValue, so no piece pairs them with a small number.
LARGE_PARAMETERS = {"near", "top"}
VARIABLES = ["a", "a", "a", "b", "b", "n", "n", "Field", "cell.Value", "twin.Value", "pair.Left"]

PRELUDE = """\
global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Xml;

public class Cell { public int Value; }
public struct Pair { public int Left; public void Bump() { Left++; } }

public static class Help
{
    public static void Bump(ref int value) { value++; }
    public static void BumpCopy(int value) { value++; }
    public static void BumpCopy(Pair pair) { pair.Left++; }
    public static void Bump(Cell cell) { cell.Value++; }
    public static int Next(int value) => value + 1;
    public static bool TryTake(byte[] data, ref int at) { if (data[at] == 0) return false; at++; return true; }
    public static bool TryPop(Stack<int> stack) { if (stack.Peek() < 0) return false; stack.Pop(); return true; }
    public static void Check(int value) { if (value == 2) throw new FormatException(); }
}
"""
