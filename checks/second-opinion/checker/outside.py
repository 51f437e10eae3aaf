"""SPEC.md's "Outside operations": what the world does in the stem, and on the cycle."""

from collections import deque

from .cddl import Data
from .faults import Faults, require
from .state import Assumption, Question, State
from .values import LENGTH, Value, instance, is_plain, read_cell, read_value


def _hand_over(state: State, effect: str, arguments: tuple[Value, ...]) -> list[int]:
    """Writes the objects that the operation is handed, and returns them."""
    if effect not in ("call", "input", "anything"):
        return []
    handed = list(dict.fromkeys(map(instance, filter(state.is_mutable, arguments))))
    for target in handed:
        state.note_write(target)
    return handed


class StemWorld:
    def __init__(self, state: State, witness: Data) -> None:
        self.state = state
        self.answers = deque(witness["answers"])
        self.n_objects = 1 + len(witness["objects"])

    def answer(self, effect: str, question: Question) -> Value:
        state = self.state
        require(bool(self.answers), "MissingAnswer")
        answer = self.answers.popleft()
        result = read_value(answer["value"])
        writes = [(read_cell(cell), read_value(value)) for cell, value in answer["writes"]]
        handed = _hand_over(state, effect, question[1])
        state.assumptions.add(Assumption("answer", question[0]))

        faults = Faults()
        faults.expect(state.is_possible(result, self.n_objects), "ImpossibleValue")
        for cell, value in writes:
            is_writable = cell.owner in handed and cell.key.kind in ("field", "element")
            faults.expect(is_writable, "ImpossibleCell")
            faults.expect(state.is_possible(value, self.n_objects), "ImpossibleValue")
        faults.settle()

        for cell, value in writes:
            state.give(cell, value)
        if effect == "anything":
            for fleeting in state.fleeting():
                del state.remembered[fleeting]
        if effect in ("query", "choice") and result is not None and all(map(is_plain, question[1])):
            require(state.recall(question) in (None, result), "BadQuery")
            state.remember(question, result)
        return result


class CycleWorld:
    def __init__(self, state: State) -> None:
        self.state = state
        self.handed: set[int] = set()

    def answer(self, effect: str, question: Question) -> Value:
        state = self.state
        require(effect != "anything", "UnboundedWrite")
        if effect in ("call", "input"):
            require(all(map(is_plain, question[1])), "UnboundedWrite")
        for target in _hand_over(state, effect, question[1]):
            require(not state.objects[target].is_linked, "UnboundedWrite")
            state.forget(target, lambda key: key != LENGTH)
            self.handed.add(target)
        result = state.recall(question) if effect in ("query", "choice") else None
        state.assumptions.add(Assumption("returns" if result is None else effect, question[0]))
        return result
