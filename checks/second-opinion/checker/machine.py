"""SPEC.md's "Operations": an interpreter of the facts that takes one step at a time."""

import struct
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from .cddl import Data, variant
from .faults import Faults, Refusal, both, require
from .state import Assumption, Object, Question, State
from .values import (
    LENGTH,
    NULL,
    STATICS,
    Cell,
    Key,
    Ref,
    Value,
    compare,
    compute,
    instance,
    integer,
    is_length,
    wrap,
    wrong_kind,
)

MAX_FRAMES = 256


class Site(NamedTuple):
    method: str
    block: int
    op: int


@dataclass
class Frame:
    number: int
    method: Data
    block: int = 0
    op: int = 0

    def site(self) -> Site:
        return Site(self.method["name"], self.block, self.op)

    def code(self) -> Data:
        require(self.block < len(self.method["blocks"]), "BadIndex")
        return self.method["blocks"][self.block]


class Phase(Protocol):
    """The stem or the cycle, which watches the run and answers its outside operations."""

    def answer(self, effect: str, question: Question) -> Value: ...

    def entered(self, frame: Frame, is_new: bool) -> None: ...

    def leaving(self, frame: Frame) -> None: ...

    def call_ended(self, callee: str, outcome: str) -> None: ...

    def halted(self) -> None: ...


class Machine:
    def __init__(self, state: State, phase: Phase) -> None:
        self.state = state
        self.phase = phase
        self.stack: list[Frame] = []
        self.most_frames = 0

    def step(self) -> None:
        frame = self.stack[-1]
        code = frame.code()
        self.state.spend(1)
        if frame.op == len(code["ops"]):
            self._exit(code["exit"])
            return
        match variant(code["ops"][frame.op]):
            case "call", [_, callee, operands]:
                self.call(callee, self._arguments(operands))
                return
            case "require", [test, class_name]:
                if not self._holds(test):
                    self._throw(self.state.make_instance(class_name))
                    return
            case "assume" | "expect", test:
                require(self._holds(test), "BrokenAssumption")
            case "store", [place, operand]:
                self._store(place, operand)
            case "outside", [result, effect, name, operands]:
                acts_as = "pure" if effect == "query" and name in self.state.lasting else effect
                value = self.phase.answer(acts_as, (name, self._arguments(operands)))
                if result is not None:
                    self.state.give(self._local(result), value)
            case name, [result, *inputs]:
                cell, value = both(
                    lambda: self._local(result), lambda: self._evaluate(name, inputs, result)
                )
                self.state.give(cell, value)
        frame.op += 1

    def call(self, callee: str, arguments: tuple[Value, ...]) -> None:
        require(callee in self.state.methods, "MissingUnit")
        method = self.state.methods[callee]
        require(method["n_parameters"] == len(arguments), "WrongArity")
        require(len(self.stack) < MAX_FRAMES, "LimitExceeded")
        self.stack.append(Frame(self.state.make(Object(of_method=method)), method))
        self.most_frames = max(self.most_frames, len(self.stack))
        for cell, argument in [(self._local(n), value) for n, value in enumerate(arguments)]:
            self.state.give(cell, argument)
        if method["origin"] == "declared":
            self.state.assumptions.add(Assumption("contract", callee))
        self.phase.entered(self.stack[-1], is_new=True)

    def _evaluate(self, name: str, inputs: Data, result: int) -> Value:
        state = self.state
        match name, inputs:
            case "move", [operand]:
                return self._read(operand)
            case "convert", [operand]:
                value = self._read(operand)
                return None if value is None else wrap(integer(value), self._type_of(result))
            case "binary", [operator, left, right]:
                number = compute(operator, self._read(left), self._read(right))
                return None if number is None else wrap(number, self._type_of(result))
            case "compare", [test]:
                truth = self._test(test)
                return None if truth is None else int(truth)
            case "is", [operand, class_name]:
                value = self._read(operand)
                if isinstance(value, Ref):
                    return int(state.is_a(value, class_name))
                return 0 if value == NULL else None
            case "load", [place]:
                return state.get(self._cell(place))
            case "address_of", [place]:
                return self._cell(place)
            case "new", [class_name]:
                return state.make_instance(class_name)
            case "new_array", [class_name, length, fill]:
                return self._new_array(class_name, length, fill)
            case "new_text", [class_name, text]:
                return self._new_text(class_name, text)
        raise NotImplementedError(name)

    def _new_array(self, class_name: str, length: Data, fill: Data) -> Ref:
        faults = Faults()
        with faults.gathering():
            array = self.state.make_instance(class_name)
        with faults.gathering():
            n_elements = self._read(length)
            require(is_length(n_elements), "Undefined")
        with faults.gathering():
            constant = None if fill is None else self._read(fill)
            if fill is not None and constant != NULL:
                integer(constant)
        faults.settle()
        self.state.give(Cell(array.target, LENGTH), n_elements)
        self.state.objects[array.target].fill = constant
        return array

    def _new_text(self, class_name: str, text: str) -> Ref:
        units = [unit for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le"))]
        self.state.spend(len(units))
        made = self.state.make_instance(class_name)
        self.state.give(Cell(made.target, LENGTH), len(units))
        for index, unit in enumerate(units):
            self.state.give(Cell(made.target, Key("element", index)), unit)
        return made

    def _store(self, place: Data, operand: Data) -> None:
        state = self.state
        value = self._read(operand)
        if "element" in place and self._read(place["element"][1]) is None:
            owner = self._object_in(place["element"][0])
            state.note_write(owner)
            state.forget(owner, lambda key: key.kind == "element")
            state.objects[owner].is_linked |= state.links(value)
        else:
            cell = self._cell(place)
            owner = cell.owner
            require(cell.key != LENGTH, "Undefined")
            if cell.key.kind != "local":
                state.note_write(owner)
            state.give(cell, value)
        if value is None and state.may_link(self._type_of(operand["local"])):
            state.objects[owner].is_linked = True

    def _exit(self, exit_: Data) -> None:
        match variant(exit_):
            case "jump", block:
                self._enter(block)
            case "branch", [test, then, otherwise]:
                self._enter(then if self._holds(test) else otherwise)
            case "return", operand:
                self._return(None if operand is None else self._read(operand))
            case "throw", operand:
                self._throw(Ref(instance(self._read(operand))))
            case _:
                self.phase.halted()

    def _enter(self, block: int) -> None:
        frame = self.stack[-1]
        frame.block, frame.op = block, 0
        self.phase.entered(frame, is_new=False)

    def _leave(self) -> str:
        self.phase.leaving(self.stack[-1])
        callee: str = self.stack.pop().method["name"]
        if not self.stack:
            self.phase.halted()
        return callee

    def _return(self, value: Value) -> None:
        callee = self._leave()
        caller = self.stack[-1]
        result = caller.code()["ops"][caller.op]["call"][0]
        outcome = "returns"
        if result is not None:
            self.state.give(self._local(result), value)
            outcome = _outcome(value, self._type_of(result))
        self.phase.call_ended(callee, outcome)
        caller.op += 1

    def _throw(self, exception: Ref) -> None:
        while (handler := self.stack[-1].code()["handler"]) is None:
            self.phase.call_ended(self._leave(), "throws")
        block, local = handler
        self.state.give(self._local(local), exception)
        self._enter(block)

    def _type_of(self, local: int) -> Data:
        types = self.stack[-1].method["locals"]
        require(local < len(types), "BadIndex")
        return types[local]

    def _local(self, local: int) -> Cell:
        self._type_of(local)
        return Cell(self.stack[-1].number, Key("local", local))

    def _object_in(self, local: int) -> int:
        return instance(self.state.get(self._local(local)))

    def _read(self, operand: Data) -> Value:
        if operand == NULL:
            return NULL
        if "int" in operand:
            return int(operand["int"])
        return self.state.get(self._local(operand["local"]))

    def _arguments(self, operands: Data) -> tuple[Value, ...]:
        self.state.spend(len(operands))
        return tuple(map(self._read, operands))

    def _test(self, test: Data) -> bool | None:
        return compare(self._read(test[0]), test[1], self._read(test[2]))

    def _holds(self, test: Data) -> bool:
        truth = self._test(test)
        if truth is None:
            raise Refusal("UnknownValue")
        return truth

    def _cell(self, place: Data) -> Cell:
        match variant(place):
            case "local", local:
                return self._local(local)
            case "static", name:
                return Cell(STATICS, Key("field", name))
            case "field", [local, name]:
                return Cell(self._object_in(local), Key("field", name))
            case "length", local:
                return Cell(self._object_in(local), LENGTH)
            case "element", [local, index]:
                return Cell(self._object_in(local), Key("element", integer(self._read(index))))
        address = self.state.get(self._local(place["deref"]))
        if not isinstance(address, Cell):
            raise wrong_kind(address)
        return address


def _outcome(value: Value, result_type: Data) -> str:
    if not isinstance(value, int):
        return "null" if value == NULL else "returns"
    if result_type == {"int": "bool"}:
        return "true" if value else "false"
    return "zero" if value == 0 else "positive" if value > 0 else "negative"
