"""Real XML readers for a generated program: random ones, and those that a witness describes."""

from random import Random

from checks.runtime import Argument, Thing
from checks.runtime.markup import COMMENT, ELEMENT, END_ELEMENT, markup_of, xml_reader

LEAVES = ["1", "text", " ", "<!---->", "<![CDATA[x]]>", "<?pi?>"]
# The real reader looks past a text, so a document that is cut short ends with this.
UNFINISHED = "<!--"


def random_reader(random: Random) -> Thing:
    """It may not have started, and its document may be cut short."""
    markup = random.choice(["", "", '<?xml version="1.0"?>\n']) + element(random, 3)
    n_reads = random.choice([0, 1, 1, 2, 2, 3])
    if random.randrange(8) == 0:
        markup, n_reads = markup.rsplit("</", 1)[0] + UNFINISHED, 1
    return xml_reader(markup, n_reads)


def element(random: Random, depth: int) -> str:
    name = random.choice("aab")
    tag = name + random.choice(["", "", ' x="1"', ' x="1" y=""'])
    if depth == 0 or random.randrange(4) == 0:
        return f"<{tag}/>"
    children = [
        random.choice(LEAVES) if random.randrange(3) == 0 else element(random, depth - 1)
        for _ in range(random.randrange(4))
    ]
    return f"<{tag}>{''.join(children)}</{name}>"


def witness_reader(state: dict[str, Argument]) -> Thing:
    """The reader is on an element. The state lists the nodes after it from the last to the first."""
    depth, left = number(state.get("depth"), 0), number(state.get("left"), 1)
    nodes = [(ELEMENT, 0)] * depth + [(ELEMENT, number(state.get("isEmpty"), 0))]
    for at in range(left - 1, 0, -1):
        kind, is_empty = (entry(state.get(column), at) for column in ("kinds", "empties"))
        nodes.append((number(kind, COMMENT), number(is_empty, 0)))
    is_cut_short = nodes.count((ELEMENT, 0)) > sum(kind == END_ELEMENT for kind, _ in nodes)
    # Every element has the name that the programs test for.
    return xml_reader(markup_of(nodes, "a") + (UNFINISHED if is_cut_short else ""), depth + 1)


def entry(column: Argument, at: int) -> Argument:
    return column.elements.get(at) if isinstance(column, Thing) else None


def number(value: Argument, default: int) -> int:
    return value if isinstance(value, int) else default
