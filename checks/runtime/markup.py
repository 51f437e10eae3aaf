"""Describes an XML reader to the runner."""

from collections.abc import Iterable

from checks.runtime import Thing

# Values of XmlNodeType.
ELEMENT, TEXT, COMMENT, END_ELEMENT = 1, 3, 8, 15
# A node's kind, and whether it is an empty element.
Node = tuple[int, int]


def markup_of(nodes: Iterable[Node], name: str, n_attributes: int = 0) -> str:
    tag = name + "".join(f' x{at}="1"' for at in range(n_attributes))
    others = {END_ELEMENT: f"</{name}>", TEXT: "text", COMMENT: "<!---->"}
    return "".join(
        (f"<{tag}/>" if is_empty else f"<{tag}>") if kind == ELEMENT else others[kind]
        for kind, is_empty in nodes
    )


def xml_reader(markup: str, n_reads: int) -> Thing:
    """A reader that has read so many nodes of the markup."""
    text = Thing.holding("System.String", markup.encode())
    return Thing("System.Xml.XmlReader", fields={"markup": text, "reads": n_reads})
