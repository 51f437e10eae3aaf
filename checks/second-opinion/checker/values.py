"""Values and cells, their written form, and arithmetic."""

import operator
from collections.abc import Callable
from typing import Final, Literal, NamedTuple, TypeAlias

from .cddl import Data, variant
from .faults import Refusal, require


class Key(NamedTuple):
    kind: str
    which: Data = None


class Cell(NamedTuple):
    """A cell. As a value, it stands for its address."""

    owner: int
    key: Key


class Ref(NamedTuple):
    target: int


# None is the unknown value.
Value: TypeAlias = int | Ref | Cell | Literal["null"] | None

NULL: Final = "null"
STATICS = 0
LENGTH = Key("length")

RANGES = {"bool": (0, 2), "u31": (0, 2**31), "i128": (-(2**127), 2**127)}
for _bits in (8, 16, 32, 64):
    RANGES[f"u{_bits}"] = (0, 2**_bits)
    RANGES[f"i{_bits}"] = (-(2 ** (_bits - 1)), 2 ** (_bits - 1))


def read_cell(data: Data) -> Cell:
    return Cell(data[0], Key(*variant(data[1])))


def read_value(data: Data) -> Value:
    match variant(data):
        case "int", number:
            return int(number)
        case "ref", target:
            return Ref(target)
        case "address", cell:
            return read_cell(cell)
    return NULL if data == NULL else None


def is_plain(value: Value) -> bool:
    return value is not None and not isinstance(value, Cell)


def is_length(value: Value) -> bool:
    return value is None or (isinstance(value, int) and 0 <= value < 2**31)


def object_in(value: Value) -> int | None:
    """The object that a value refers to, or holds an address in."""
    return value[0] if isinstance(value, Ref | Cell) else None


def wrong_kind(value: Value) -> Refusal:
    return Refusal("UnknownValue" if value is None else "TypeMismatch")


def integer(value: Value) -> int:
    if not isinstance(value, int):
        raise wrong_kind(value)
    return value


def instance(value: Value) -> int:
    if not isinstance(value, Ref):
        raise wrong_kind(value)
    return value.target


def wrap(number: int, result_type: Data) -> int:
    kind, name = variant(result_type)
    require(kind == "int", "TypeMismatch")
    low, end = RANGES[name]
    return (number - low) % (end - low) + low


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


# Every range's size divides 2^128, so exact results wrap to what 128 bits would give.
_BINARY: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _quotient,
    "rem": lambda left, right: left - right * _quotient(left, right),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "shr": operator.rshift,
}


def compute(name: str, left: Value, right: Value) -> int | None:
    if name in ("div", "rem"):
        require(integer(right) != 0, "Undefined")
    if name in ("shl", "shr") and right is not None:
        require(0 <= integer(right) <= 63, "Undefined")
    if left is None or right is None:
        return None
    return _BINARY[name](integer(left), integer(right))


def compare(left: Value, relation: str, right: Value) -> bool | None:
    if left is None or right is None:
        return None
    if relation in ("eq", "ne"):
        return (left == right) == (relation == "eq")
    return integer(left) < integer(right) if relation == "lt" else integer(left) <= integer(right)
