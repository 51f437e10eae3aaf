"""Seeded arguments for the probes. They are small, so that bounds and ends are met often."""

from random import Random

from checks.runtime import Argument, Thing, stream
from checks.runtime.markup import COMMENT, ELEMENT, END_ELEMENT, TEXT, Node, markup_of, xml_reader

WORDS = ["", " ", "0", "-", "7", "-12", "256", "+1", " 1", "1a", "65536", "2147483648", "-0"]
WORDS += ["4294967296", "9223372036854775808", "a\r\nb\n\rc", "ab", "AB", "abab", " a\t", "é"]
UNUSUAL_CHARS = [0x85, 0xA0, 0xE9, 0x661, 0x2028, 0xD800, 0xDC00, 0xFFFF]
LARGE_LONGS = [255, 256, 65535, 65536, 2**31 - 1, 2**31, -(2**31), 2**32, 2**63 - 1, -(2**63)]


def argument(random: Random, type_name: str) -> Argument:
    match type_name.rsplit(".", 1)[-1]:
        case "bool":
            return random.randrange(2)
        case "byte":
            return random.randrange(256)
        case "char":
            return random.choice([*b"ab \n", random.randrange(128), random.choice(UNUSUAL_CHARS)])
        case "int":
            return random.choice([-1, 0, 0, 1, 1, 2, 2, 3, 4, 9])
        case "long":
            return random.choice([random.randint(-3, 3), random.choice(LARGE_LONGS)])
        case "StringComparison":
            return random.randrange(6)
        case "SeekOrigin":
            return random.randrange(3)
        case "Stream":
            return stream(
                some_bytes(random), random.choice([1, 2, 100]), random.choice([0, 0, 1, 5])
            )
        case "Socket":
            return Thing(type_name, fields={"incoming": stream(some_bytes(random), 100)})
        case "XmlReader" | "XmlDictionaryReader":
            return document(random, type_name)
        case "Generated":
            return Thing(type_name, fields={"reader": document(random, "System.Xml.XmlReader")})
        case "DbDataReader" | "XPathNodeIterator":
            return Thing(type_name, fields={"left": random.randrange(4)})
        case _ if random.randrange(20) == 0:
            return None
        case "string":
            return Thing.holding("System.String", some_text(random))
        case "char[]":
            return Thing.holding(type_name, some_text(random))
        case "byte[]":
            return Thing.holding(type_name, some_bytes(random))
    raise ValueError(f"no arguments of type {type_name}")


def some_text(random: Random) -> list[int]:
    made_up = "".join(random.choices("aabA \n\r1", k=random.randrange(6)))
    return [ord(unit) for unit in random.choice([made_up, random.choice(WORDS)])]


def some_bytes(random: Random) -> list[int]:
    return random.choices([0, 1, 2, 97, 127, 128, 255], k=random.choice([0, 1, 2, 3, 4, 8, 10]))


def document(random: Random, type_name: str) -> Thing:
    """A reader on the root of a document, which may be cut short."""
    nodes = element(random, 2) + random.choice([[], [(COMMENT, 0)]])
    if random.randrange(5) == 0:
        nodes = nodes[: random.randint(1, len(nodes))]
    while nodes[-1][0] == TEXT:
        nodes.pop()
    kinds, empties = zip((0, 0), *reversed(nodes), strict=True)
    n_attributes = random.randrange(3)
    counts = [n_attributes if kind == ELEMENT else 0 for kind in kinds]
    columns = {"kinds": kinds, "empties": empties, "attributeCounts": counts}
    reader = xml_reader(markup_of(nodes, "node", n_attributes), 1)
    reader.kind = type_name
    reader.fields |= {
        name: Thing.holding("System.Object", items) for name, items in columns.items()
    }
    reader.fields |= {"left": len(nodes), "kind": ELEMENT, "isEmpty": nodes[0][1]}
    reader.fields |= {"depth": 0, "attributesLeft": n_attributes}
    return reader


def element(random: Random, depth: int) -> list[Node]:
    if depth == 0 or random.randrange(4) == 0:
        return [(ELEMENT, 1)]
    nodes = [(ELEMENT, 0)]
    for _ in range(random.randrange(3)):
        nodes += random.choice([[], [(TEXT, 0)]])
        nodes += random.choice([[(COMMENT, 0)], element(random, depth - 1)])
    return [*nodes, (END_ELEMENT, 0)]
