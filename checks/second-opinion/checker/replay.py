"""SPEC.md's "The replay": the entry state, the stem, the head state and the cycle."""

from dataclasses import dataclass
from typing import NamedTuple

from .cddl import Data
from .faults import Faults, Refusal, both, require
from .machine import Frame, Machine, Site
from .outside import CycleWorld, StemWorld
from .state import MAX_STEPS, Question, State
from .values import LENGTH, STATICS, Cell, Ref, Value, is_length, is_plain, read_cell, read_value


class Event(NamedTuple):
    site: Site
    outcome: str | None
    depth: int


class Stem(StemWorld):
    def __init__(self, state: State, witness: Data, loop: Data) -> None:
        super().__init__(state, witness)
        self.head_method = witness["head"]["method"]
        self.loop = loop
        self.n_arrivals = 0

    def entered(self, frame: Frame, is_new: bool) -> None:
        if frame.method["name"] == self.head_method:
            self.n_arrivals += is_new if self.loop is None else frame.block == self.loop["head"]

    def leaving(self, frame: Frame) -> None:
        """The stem may leave any frame."""

    def call_ended(self, callee: str, outcome: str) -> None:
        """No step speaks of the stem's calls."""

    def halted(self) -> None:
        raise Refusal("HeadNotReached")


class Cycle(CycleWorld):
    def __init__(self, machine: Machine, loop: Data, n_rounds: int) -> None:
        super().__init__(machine.state)
        self.stack = machine.stack
        self.head_frame = self.stack[-1]
        self.head_height = len(self.stack)
        self.loop = loop
        self.rounds_left = n_rounds
        self.path = [self.head_frame.block]
        self.outcomes: set[tuple[str, str]] = set()
        self.events: dict[tuple[Site, str | None, bool], Event] = {}

    def note_event(self, outcome: str | None) -> None:
        site, depth = self.stack[-1].site(), len(self.stack) - self.head_height
        self.events.setdefault((site, outcome, depth == 0), Event(site, outcome, depth))

    def entered(self, frame: Frame, is_new: bool) -> None:
        if self.loop is None:
            self.rounds_left -= is_new and frame.method is self.head_frame.method
        elif frame is self.head_frame:
            if frame.block not in self.loop["blocks"]:
                exists = frame.block < len(frame.method["blocks"])
                raise Refusal("LoopLeft", *([] if exists else ["BadIndex"]))
            self.rounds_left -= frame.block == self.loop["head"]
        if frame is self.head_frame and self.rounds_left:
            self.path.append(frame.block)

    def leaving(self, frame: Frame) -> None:
        require(frame is not self.head_frame, "FrameLeft")

    def call_ended(self, callee: str, outcome: str) -> None:
        self.note_event(outcome)
        if self.stack[-1] is self.head_frame:
            self.outcomes.add((callee, outcome))

    def halted(self) -> None:
        raise Refusal("FrameLeft")

    def open_calls(self) -> list[Site]:
        return [frame.site() for frame in self.stack[self.head_height - 1 : -1]]


@dataclass
class Run:
    """A replay that has come to the end of its cycle."""

    machine: Machine
    cycle: Cycle
    kept: dict[Cell, Value]
    queries: dict[Question, Value]


def replay(body: Data, max_steps: int = MAX_STEPS) -> Run:
    witness = body["witness"]
    faults = Faults()
    faults.expect(witness["arrival"] > 0, "HeadNotReached")
    faults.expect(witness["n_rounds"] > 0, "NoRounds")
    with faults.gathering():
        machine = run_stem(body, max_steps)
        kept, queries = _enter_head_state(machine.state, witness)
    faults.settle()

    cycle = Cycle(machine, head_loop(body), witness["n_rounds"])
    machine.phase = cycle
    while cycle.rounds_left:
        cycle.note_event(None)
        machine.step()
    return Run(machine, cycle, kept, queries)


def head_loop(body: Data) -> Data:
    """The head's loop, or None if the head is a method."""
    head = body["witness"]["head"]
    if head["loop_index"] is None:
        return None
    for method in body["facts"]["methods"]:
        if method["name"] == head["method"] and head["loop_index"] < len(method["loops"]):
            return method["loops"][head["loop_index"]]
    raise Refusal("BadIndex")


def run_stem(body: Data, max_steps: int) -> Machine:
    witness = body["witness"]
    state = State(body["facts"], max_steps)
    loop, arguments = both(lambda: head_loop(body), lambda: _enter_entry_state(state, witness))
    stem = Stem(state, witness, loop)
    machine = Machine(state, stem)
    machine.call(witness["entry"], arguments)
    while stem.n_arrivals < witness["arrival"]:
        machine.step()
    require(not stem.answers, "UnusedAnswers")
    return machine


def _enter_entry_state(state: State, witness: Data) -> tuple[Value, ...]:
    """Returns the entry's arguments."""
    faults = Faults()
    for class_name in witness["objects"]:
        with faults.gathering():
            state.make_instance(class_name)
            require(state.classes[class_name]["concrete"], "AbstractClass")
    faults.settle()

    n_objects = len(state.objects)
    cells = [(read_cell(cell), read_value(value)) for cell, value in witness["cells"]]
    arguments = tuple(map(read_value, witness["arguments"]))
    faults.expect(len(dict(cells)) == len(cells), "DuplicateCell")
    for cell, value in cells:
        faults.expect(cell.owner < n_objects and cell.key.kind != "local", "ImpossibleCell")
        faults.expect(cell.key != LENGTH or is_length(value), "ImpossibleCell")
        if STATICS < cell.owner < n_objects and not state.is_mutable(Ref(cell.owner)):
            is_harmless = state.is_possible(value, n_objects) and not state.links(value)
            faults.expect(is_harmless, "ImpossibleCell")
    for value in (*arguments, *(value for _, value in cells)):
        faults.expect(state.is_possible(value, n_objects), "ImpossibleValue")
    faults.settle()

    for cell, value in cells:
        state.give(cell, value)
    return arguments


def read_question(query: Data) -> Question:
    return query["name"], tuple(map(read_value, query["arguments"]))


def _enter_head_state(
    state: State, witness: Data
) -> tuple[dict[Cell, Value], dict[Question, Value]]:
    faults = Faults()
    kept = {cell: state.get(cell) for cell in map(read_cell, witness["kept"])}
    faults.expect(None not in kept.values(), "UnknownValue")
    faults.expect(len(kept) == len(witness["kept"]), "DuplicateCell")
    queries: dict[Question, Value] = {}
    for query in witness["queries"]:
        question, value = read_question(query), read_value(query["value"])
        for named in (*question[1], value):
            faults.expect(state.is_possible(named, len(state.objects)), "ImpossibleValue")
        faults.expect(all(map(is_plain, question[1])) and value is not None, "BadQuery")
        faults.expect(question not in queries, "BadQuery")
        faults.expect(state.recall(question) in (None, value), "BadQuery")
        queries[question] = value
    faults.settle()

    for owner in range(len(state.objects)):
        state.forget(owner, lambda _: True)
    for cell, value in kept.items():
        state.give(cell, value)
    state.remembered.clear()
    for question, value in queries.items():
        state.remember(question, value)
    return kept, queries
