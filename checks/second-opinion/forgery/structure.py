"""Mutations that know only the grammar: they change any part, and keep the certificate's type."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from random import Random

from checker.cddl import (
    GRAMMAR,
    Choice,
    Constant,
    Data,
    Map,
    Named,
    Primitive,
    Range,
    Record,
    Repeated,
    Type,
    conforms,
)

EDGES = [
    sign * 2**bits + nudge
    for bits in (0, 1, 6, 7, 8, 15, 16, 31, 32, 63, 64, 126)
    for sign in (1, -1)
    for nudge in (-1, 0)
] + [2**127 - 1, -(2**127)]

# In UTF-16 the last two have the opposite order, and the last takes two code units.
TEXTS = ["", "a", "it's {0}", "\u00e9\n", "\uff5e", "\U0001f600"]


@dataclass
class Part:
    """A place in a certificate. Its role is the grammar's name for it, or else its key."""

    holder: Data
    key: str | int
    type: Type
    role: str

    @property
    def data(self) -> Data:
        return self.holder[self.key]


def parts(holder: Data, key: str | int, expected: Type, role: str = "") -> Iterator[Part]:
    data = holder[key]
    yield Part(holder, key, expected, expected.name if isinstance(expected, Named) else role)
    while isinstance(expected, Named | Choice):
        if isinstance(expected, Named):
            expected = GRAMMAR[expected.name]
        else:
            expected = next(option for option in expected.options if conforms(data, option))
    match expected:
        case Map(fields):
            for name, field in fields.items():
                yield from parts(data, name, field, name)
        case Record(members):
            for index, member in enumerate(members):
                yield from parts(data, index, member, f"{role}.{index}")
        case Repeated(member):
            for index in range(len(data)):
                yield from parts(data, index, member, f"{role}.*")


class Mutator:
    def __init__(self, random: Random, body: Data) -> None:
        self.random = random
        self.body = body
        self.samples: dict[str, list[Data]] = defaultdict(list)
        for section in ("facts", "witness"):
            for part in parts(body, section, Named(section)):
                if isinstance(part.type, Named):
                    self.samples[part.role].append(part.data)

    def mutate(self, section: str) -> None:
        """Picks a role first, or the many operands would crowd out the few loops and queries."""
        shape = GRAMMAR["body"]
        assert isinstance(shape, Map)
        by_role = defaultdict(list)
        for part in parts(self.body, section, shape.fields[section], section):
            by_role[part.key if isinstance(part.key, str) else part.role].append(part)
        part = self.random.choice(self.random.choice(list(by_role.values())))
        if isinstance(part.type, Repeated):
            self._edit_list(part.data, part.type.member)
        elif type(part.data) is int and self.random.random() < 0.7:
            nudged = part.data + self.random.choice((-1, 1, 1, 2))
            part.holder[part.key] = nudged if conforms(nudged, part.type) else 1
        else:
            part.holder[part.key] = self.invent(part.type)

    def _edit_list(self, items: list[Data], member: Type) -> None:
        random = self.random
        edit = random.choice(("insert", "delete", "repeat", "move")) if items else "insert"
        if edit == "insert":
            items.insert(random.randint(0, len(items)), self.invent(member))
            return
        index = random.randrange(len(items))
        item = deepcopy(items[index]) if edit == "repeat" else items.pop(index)
        if edit != "delete":
            items.insert(random.randint(0, len(items)), item)

    def invent(self, expected: Type) -> Data:
        """A value of the type, made largely of what the certificate has elsewhere."""
        random = self.random
        match expected:
            case Named(name):
                if self.samples[name] and random.random() < (0.9 if name == "name" else 0.4):
                    return deepcopy(random.choice(self.samples[name]))
                return self.invent(GRAMMAR[name])
            case Choice(options):
                return self.invent(random.choice(options))
            case Map(fields):
                return {name: self.invent(field) for name, field in fields.items()}
            case Record(members):
                return [self.invent(member) for member in members]
            case Repeated(member):
                return [self.invent(member) for _ in range(random.randrange(3))]
            case Range(low, high):
                number = random.choice(EDGES if random.random() < 0.1 else range(-1, 5))
                return min(max(number, low), high)
            case Primitive(kind):
                return random.choice(TEXTS) if kind is str else random.random() < 0.5
            case Constant(text):
                return text
