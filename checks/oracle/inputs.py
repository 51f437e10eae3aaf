"""Arguments for a generated program: random ones, and those of a finding's witness."""

from random import Random
from typing import Any

from checks.oracle import vocabulary
from checks.oracle.documents import random_reader, witness_reader
from checks.runtime import Argument, Thing, simple_name, stream

INT_MAX = 2**31 - 1


def random_arguments(random: Random, parameters: list[str]) -> list[Argument]:
    """The first is the receiver. Two parameters of one type are often one object."""
    receiver = Thing("", fields={"Field": small(random)})
    return [receiver, *(random_argument(random, name) for name in parameters)]


def small(random: Random) -> int:
    return random.choice([-3, -1, 0, 0, 0, 1, 1, 2, 3, 4, 5, 9])


def random_argument(random: Random, name: str) -> Argument:
    kind = vocabulary.PARAMETERS[name]
    size = random.choice([0, 1, 2, 3, 6])
    text = random.choices(b"aab \n1", k=size)
    data = random.choices([0, 0, 1, 2, 3, 255], k=size)
    match kind:
        case "int" if name in vocabulary.LARGE_PARAMETERS:
            return INT_MAX - random.randrange(6)
        case "int" | "short" | "long":
            return small(random)
        case "byte" | "uint":
            return small(random) % 256
        case "bool":
            return random.randrange(2)
        case "string":
            return Thing.holding(kind, text)
        case "byte[]":
            return Thing.holding(kind, data)
        case "Stream":
            return stream(data, random.choice([1, 100]))
        case "TextReader":
            return Thing(kind, fields={"stream": stream(text, 100)})
        case "Cell":
            return Thing(kind, identity=random.choice([1, 2]), fields={"Value": small(random)})
        case "Scanner":
            state = {"Position": random.randint(0, size), "Current": random.choice(b"a\0")}
            return Thing(
                kind, random.choice([5, 6]), fields={"Text": Thing.holding("string", text), **state}
            )
        case "Source":
            return random_source(random, data)
        case "XmlReader":
            reader = random_reader(random)
            reader.identity = random.choice([7, 8])
            return reader
        case "Link":
            return random_link(random, size + 1)
    collection = Thing.holding(kind, [small(random) for _ in range(size)])
    collection.fields["count"] = size
    collection.identity = random.choice([3, 4]) if kind == "List<int>" else 0
    return collection


def random_source(random: Random, data: list[int]) -> Thing:
    capacity = random.choice([0, 1, 2, 4])
    limit = random.randint(0, capacity)
    source = Thing("Source", fields={"Position": random.randint(0, limit), "Limit": limit})
    source.fields["Input"] = stream(data, random.choice([1, 100]))
    source.fields["Buffer"] = Thing.holding("byte[]", [1] * capacity)
    return source


def random_link(random: Random, n_links: int) -> Thing:
    """The first of a chain, whose last link may lead back to any of them."""
    links = [Thing("Link", 10 + at, fields={"Value": small(random)}) for at in range(n_links)]
    last = random.choice([None, random.choice(links)])
    for link, following in zip(links, [*links[1:], last], strict=True):
        link.fields["Next"] = following
    return links[0]


def is_rebuilt_exactly(witness: Any) -> bool:
    """Arguments do not carry what outside code answered, such as a node's name or a list's head."""
    return not witness["queries"] and not witness["answers"]


def witness_arguments(witness: Any) -> list[Argument]:
    """An unknown number becomes 0, since the certificate holds for every value of it."""
    things = [Thing(kind, identity) for identity, kind in enumerate(["", *witness["objects"]])]

    def convert(value: Any) -> Argument:
        match value:
            case {"int": int(number)}:
                return number
            case {"ref": int(identity)}:
                return things[identity]
            case {"address": cell}:
                return next((convert(held) for at, held in witness["cells"] if at == cell), None)
        return None

    for (identity, key), value in witness["cells"]:
        match key:
            case {"field": handle}:
                things[identity].fields[simple_name(handle)] = convert(value)
            case {"element": index}:
                things[identity].elements[index] = convert(value)
            case "length":
                things[identity].length = value["int"]
    for thing in things:
        if thing.kind.startswith("System.Xml.") and thing.kind.endswith("Reader"):
            thing.fields = witness_reader(thing.fields).fields
        elif thing.kind == "System.Collections.Generic.LinkedList`1":
            thing.fields.setdefault("count", 1)
    return [convert(value) for value in witness["arguments"]]
