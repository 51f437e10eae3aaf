"""Runs facts on concrete arguments, to learn every outcome that the models allow."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from checks.runtime import Argument, Thing, simple_name

# The facts are decoded CBOR, whose shape SPEC.md defines.
Data = Any

MOST_STEPS = 200_000
SIGNED_BITS = {"i8": 8, "i16": 16, "i32": 32, "i64": 64, "i128": 128}
UNSIGNED_BITS = {"bool": 1, "u8": 8, "u16": 16, "u31": 31, "u32": 32, "u64": 64}


def divide(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


BINARY: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": divide,
    "rem": lambda left, right: left - divide(left, right) * right,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "shr": operator.rshift,
}
RELATIONS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le}


class Unknown:
    """The value that the facts do not give."""


UNKNOWN = Unknown()


@dataclass(eq=False)
class Object:
    kind: str
    cells: "dict[int | str, Value]" = field(default_factory=dict)
    fill: "Value" = UNKNOWN

    def get(self, key: int | str) -> "Value":
        return self.cells.get(key, self.fill if isinstance(key, int) else UNKNOWN)


Address = tuple[Object, int | str]
Value = int | Object | Address | Unknown | None
LENGTH = "[length]"


class Undecided(Exception):
    """The run depends on an unknown value, so the model claims nothing about it."""


class Contradiction(Exception):
    """The model states something that is false in this run."""


class Thrown(Exception):
    def __init__(self, exception: Object) -> None:
        self.exception = exception


def tagged(data: Data) -> tuple[str, Data]:
    return (data, None) if isinstance(data, str) else next(iter(data.items()))


def wrap(value: int, int_type: str) -> int:
    if int_type in UNSIGNED_BITS:
        return value & ((1 << UNSIGNED_BITS[int_type]) - 1)
    half = 1 << (SIGNED_BITS[int_type] - 1)
    return (value + half) % (2 * half) - half


def instantiate(argument: Argument) -> Value:
    if not isinstance(argument, Thing):
        return argument
    built = Object(argument.kind)
    built.cells |= {index: instantiate(value) for index, value in argument.elements.items()}
    built.cells |= {name: instantiate(value) for name, value in argument.fields.items()}
    if argument.length is not None:
        built.cells[LENGTH] = argument.length
    return built


def show(value: Value) -> str:
    """Writes a result as Runner.cs does."""
    if isinstance(value, Object) and isinstance(length := value.get(LENGTH), int):
        return "[" + ", ".join(show(value.get(index)) for index in range(length)) + "]"
    if value is None or isinstance(value, int):
        return "null" if value is None else str(value)
    raise Undecided


class Program:
    def __init__(self, facts: Data) -> None:
        self.methods = {method["name"]: method for method in facts["methods"]}
        self.supertypes = {kind["name"]: kind["supertypes"] for kind in facts["classes"]}
        self.was_run: set[str] = set()

    def outcomes(self, method: str, arguments: list[Argument]) -> set[str] | None:
        """Tries both answers of each outside test. Gives None if some run is undecided."""
        outcomes = set()
        scripts: list[list[int]] = [[]]
        while scripts:
            script = scripts.pop()
            run = Run(self, list(script))
            try:
                result = run.call(method, [instantiate(argument) for argument in arguments])
                outcomes.add("returns " + show(result))
            except Thrown as thrown:
                outcomes.add("throws " + thrown.exception.kind)
            except Undecided:
                return None
            except Contradiction:
                # The answers that were tried may be ones that no real run gives.
                if run.n_answers == 0:
                    raise
            scripts += [[*run.script[:at], 1] for at in range(len(script), run.n_answers)]
        return outcomes


class Run:
    def __init__(self, program: Program, script: list[int]) -> None:
        self.program = program
        self.script = script
        self.statics = Object("")
        self.n_answers = 0
        self.n_steps = 0

    def call(self, name: str, arguments: list[Value]) -> Value:
        self.program.was_run.add(name)
        return Frame(self, self.program.methods[name], arguments).finish()

    def answer(self) -> int:
        if self.n_answers == len(self.script):
            self.script.append(0)
        self.n_answers += 1
        return self.script[self.n_answers - 1]


class Frame:
    def __init__(self, run: Run, method: Data, arguments: list[Value]) -> None:
        self.run = run
        self.method = method
        self.locals = Object("")
        for local, argument in enumerate(arguments):
            self.assign(local, argument)

    def finish(self) -> Value:
        block_id = 0
        while self.run.n_steps < MOST_STEPS:
            self.run.n_steps += 1
            block = self.method["blocks"][block_id]
            try:
                for op in block["ops"]:
                    self.execute(*tagged(op))
                match tagged(block["exit"]):
                    case "jump", target:
                        block_id = target
                    case "branch", [test, holds, fails]:
                        block_id = holds if self.decide(test) else fails
                    case "return", result:
                        return UNKNOWN if result is None else self.operand(result)
                    case "throw", exception:
                        raise Thrown(self.object(self.operand(exception)))
                    case _:
                        raise self.contradiction("halts")
            except Thrown as thrown:
                if block["handler"] is None:
                    raise
                block_id, local = block["handler"]
                self.assign(local, thrown.exception)
        raise self.contradiction("does not end")

    def execute(self, name: str, parts: Data) -> None:
        match name, parts:
            case "store", [place, value]:
                self.store(place, self.operand(value))
            case "require", [test, kind]:
                if not self.decide(test):
                    raise Thrown(Object(kind))
            case "assume", test:
                if self.test(test) == 0:
                    raise self.contradiction("assumes what is false")
            case "expect", _:
                # A proof goes on past it, so the model must still be right.
                pass
            case _, [local, *rest]:
                value = self.evaluate(name, local, rest)
                if local is not None:
                    self.assign(local, value)

    def evaluate(self, name: str, local: int | None, parts: Data) -> Value:
        match name, parts:
            case "move", [source]:
                return self.operand(source)
            case "convert", [source]:
                value = self.operand(source)
                return wrap(value, self.int_type(local)) if isinstance(value, int) else UNKNOWN
            case "binary", [op, left, right]:
                return self.binary(op, self.operand(left), self.operand(right), local)
            case "compare", [test]:
                return self.test(test)
            case "is", [source, kind]:
                value = self.operand(source)
                if isinstance(value, Object):
                    return int(
                        kind in [value.kind, *self.run.program.supertypes.get(value.kind, [])]
                    )
                return 0 if value is None else UNKNOWN
            case "load", [place]:
                holder, key = self.address(place)
                return holder.get(key)
            case "address_of", [place]:
                return self.address(place)
            case "new", [kind]:
                return Object(kind)
            case "new_array", [kind, length, fill]:
                filled = UNKNOWN if fill is None else self.operand(fill)
                return Object(kind, {LENGTH: self.operand(length)}, filled)
            case "new_text", [kind, text]:
                return instantiate(
                    Thing.holding(kind, memoryview(text.encode("utf-16-le")).cast("H"))
                )
            case "call", [callee, arguments]:
                return self.run.call(callee, [self.operand(argument) for argument in arguments])
            case "outside", ["call" | "input" | "anything", _, [_, *_]]:
                raise Undecided
            case "outside", _:
                return self.run.answer() if self.int_type(local) == "bool" else UNKNOWN
        raise ValueError(f"unknown operation {name}")

    def binary(self, op: str, left: Value, right: Value, local: int | None) -> Value:
        if not (isinstance(left, int) and isinstance(right, int)):
            return UNKNOWN
        exact = BINARY[op](left, right)
        wrapped = wrap(exact, self.int_type(local))
        if wrapped != exact and self.method["origin"] == "catalogue":
            raise self.contradiction("wraps")
        return wrapped

    def int_type(self, local: int | None) -> str:
        name, detail = ("", "") if local is None else tagged(self.method["locals"][local])
        return str(detail) if name == "int" else ""

    def assign(self, local: int, value: Value) -> None:
        int_type = self.int_type(local)
        if int_type and isinstance(value, int) and wrap(value, int_type) != value:
            raise self.contradiction(f"puts {value} in a {int_type}")
        self.locals.cells[local] = value

    def operand(self, operand: Data) -> Value:
        name, detail = tagged(operand)
        return self.locals.get(detail) if name == "local" else detail

    def test(self, test: Data) -> Value:
        left, right = self.operand(test[0]), self.operand(test[2])
        relation: Callable[[Any, Any], bool] = RELATIONS[test[1]]
        return UNKNOWN if UNKNOWN in (left, right) else int(relation(left, right))

    def decide(self, test: Data) -> bool:
        holds = self.test(test)
        if holds is UNKNOWN:
            raise Undecided
        return holds == 1

    def object(self, value: Value) -> Object:
        if value is UNKNOWN:
            raise Undecided
        if not isinstance(value, Object):
            raise self.contradiction(f"takes {value} for an object")
        return value

    def address(self, place: Data) -> Address:
        match tagged(place):
            case "local", local:
                return self.locals, local
            case "static", name:
                return self.run.statics, name
            case "field", [local, name]:
                return self.object(self.locals.get(local)), simple_name(name)
            case "length", local:
                return self.object(self.locals.get(local)), LENGTH
            case "element", [local, index] if isinstance(at := self.operand(index), int):
                return self.object(self.locals.get(local)), at
            case "deref", local if isinstance(address := self.locals.get(local), tuple):
                return address
        raise Undecided

    def store(self, place: Data, value: Value) -> None:
        match tagged(place):
            case "element", [local, index] if self.operand(index) is UNKNOWN:
                holder = self.object(self.locals.get(local))
                holder.cells = {
                    key: old for key, old in holder.cells.items() if isinstance(key, str)
                }
                holder.fill = UNKNOWN
            case _:
                holder, key = self.address(place)
                holder.cells[key] = value

    def contradiction(self, what: str) -> Contradiction:
        return Contradiction(f"{self.method['name']} {what}")
