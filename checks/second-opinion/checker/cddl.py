"""The types of a certificate, read from the CDDL in SPEC.md so that the page itself is tested."""

import re
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

ROOT = Path(__file__).resolve().parents[3]

# Decoded CBOR. Its shape is checked against the grammar, which mypy cannot see.
Data: TypeAlias = Any


@dataclass(frozen=True)
class Named:
    name: str


@dataclass(frozen=True)
class Constant:
    text: str | None


@dataclass(frozen=True)
class Range:
    low: int
    high: int


@dataclass(frozen=True)
class Primitive:
    kind: type


@dataclass(frozen=True)
class Choice:
    options: list["Type"]


@dataclass(frozen=True)
class Map:
    fields: dict[str, "Type"]


@dataclass(frozen=True)
class Record:
    members: list["Type"]


@dataclass(frozen=True)
class Repeated:
    member: "Type"


Type: TypeAlias = Named | Constant | Range | Primitive | Choice | Map | Record | Repeated

_TOKEN = re.compile(r'"[^"]*"|\d+\.\.\d+|[\w-]+|\S')
_PRELUDE: dict[str, Type] = {
    "tstr": Primitive(str),
    "bool": Primitive(bool),
    "null": Constant(None),
    # The page gives this range in a comment.
    "i128": Range(-(2**127), 2**127 - 1),
}


def _take(tokens: deque[str], token: str) -> bool:
    is_next = bool(tokens) and tokens[0] == token
    if is_next:
        tokens.popleft()
    return is_next


def _parse_members(tokens: deque[str], closer: str) -> list[tuple[str, Type]]:
    members = []
    while not _take(tokens, closer):
        label = tokens.popleft().strip('"') if tokens[1] == ":" else ""
        _take(tokens, ":")
        members.append((label, _parse_type(tokens)))
        _take(tokens, ",")
    return members


def _parse_option(tokens: deque[str]) -> Type:
    token = tokens.popleft()
    if token == "{":
        return Map(dict(_parse_members(tokens, "}")))
    if token == "[":
        is_repeated = _take(tokens, "*")
        members = [member for _, member in _parse_members(tokens, "]")]
        return Repeated(*members) if is_repeated else Record(members)
    if token.startswith('"'):
        return Constant(token.strip('"'))
    if ".." in token:
        return Range(*map(int, token.split("..")))
    return Named(token)


def _parse_type(tokens: deque[str]) -> Type:
    options = [_parse_option(tokens)]
    while _take(tokens, "/"):
        options.append(_parse_option(tokens))
    return Choice(options) if len(options) > 1 else options[0]


def _read_grammar() -> dict[str, Type]:
    page = (ROOT / "SPEC.md").read_text(encoding="utf-8")
    text = "".join(re.findall(r"```cddl\n(.*?)```", page, re.DOTALL))
    tokens = deque(_TOKEN.findall(re.sub(r";.*", "", text)))
    grammar = {}
    while tokens:
        name = tokens.popleft()
        _take(tokens, "=")
        grammar[name] = _parse_type(tokens)
    return grammar | _PRELUDE


GRAMMAR = _read_grammar()


def conforms(data: Data, expected: Type) -> bool:
    match expected:
        case Named(name):
            return conforms(data, GRAMMAR[name])
        case Map(fields):
            return (
                type(data) is dict
                and data.keys() == fields.keys()
                and all(conforms(data[key], field) for key, field in fields.items())
            )
        case Choice(options):
            return any(conforms(data, option) for option in options)
        case Range(low, high):
            return type(data) is int and low <= data <= high
        case Constant(text):
            return bool(data == text)
        case Primitive(kind):
            return type(data) is kind
        case Record(members):
            return (
                type(data) is list
                and len(data) == len(members)
                and all(map(conforms, data, members))
            )
        case Repeated(member):
            return type(data) is list and all(conforms(item, member) for item in data)


def variant(data: Data) -> tuple[str, Data]:
    """Splits a choice, which is a bare text or a map of one key, into its tag and content."""
    return (data, None) if isinstance(data, str) else next(iter(data.items()))
