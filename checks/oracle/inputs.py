"""Arguments for a generated program: random ones, and those of a finding's witness."""

from random import Random
from typing import Any

from checks.oracle import vocabulary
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
        case "int" | "short":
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
    collection = Thing.holding(kind, [small(random) for _ in range(size)])
    collection.fields["count"] = size
    collection.identity = random.choice([3, 4]) if kind == "List<int>" else 0
    return collection


def witness_arguments(witness: Any) -> list[Argument]:
    """An unknown number becomes 0, since the certificate holds for every value of it."""
    things = [Thing(kind, identity) for identity, kind in enumerate(["", *witness["objects"]])]

    def convert(value: Any) -> Argument:
        match value:
            case {"int": int(number)}:
                return number
            case {"ref": int(identity)}:
                return things[identity]
        return None

    for (identity, key), value in witness["cells"]:
        match key:
            case {"field": handle}:
                things[identity].fields[simple_name(handle)] = convert(value)
            case {"element": index}:
                things[identity].elements[index] = convert(value)
            case "length":
                things[identity].length = value["int"]
    return [convert(value) for value in witness["arguments"]]
