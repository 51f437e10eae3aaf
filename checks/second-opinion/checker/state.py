"""SPEC.md's "State": objects, their cells, and the remembered values of queries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from .cddl import Data, variant
from .faults import require
from .values import NULL, RANGES, STATICS, Cell, Key, Ref, Value

MAX_STEPS = 500_000
MAX_CELLS = 200_000

Question: TypeAlias = tuple[str, tuple[Value, ...]]


class Assumption(NamedTuple):
    """A row of the table of assumptions, other than the one that is always listed."""

    kind: str
    name: str


class Remembered(NamedTuple):
    value: Value
    n_objects: int


@dataclass
class Object:
    """An instance has a class, a frame has a method, and the statics have neither."""

    of_class: Data = None
    of_method: Data = None
    cells: dict[Key, Value] = field(default_factory=dict)
    fill: Value = None
    is_linked: bool = False


class State:
    def __init__(self, facts: Data, max_steps: int) -> None:
        self.classes = {unit["name"]: unit for unit in facts["classes"]}
        self.methods = {unit["name"]: unit for unit in facts["methods"]}
        self.lasting = {
            op["outside"][2]
            for method in facts["methods"]
            for block in method["blocks"]
            for op in block["ops"]
            if "outside" in op and op["outside"][1] == "choice"
        }
        self.objects = [Object()]
        self.remembered: dict[Question, Remembered] = {}
        self.assumptions: set[Assumption] = set()
        self.n_cells = 1
        self.steps_left = max_steps

    def spend(self, n_steps: int) -> None:
        self.steps_left -= n_steps
        require(self.steps_left >= 0, "LimitExceeded")

    def _count_cell(self) -> None:
        self.n_cells += 1
        require(self.n_cells <= MAX_CELLS, "LimitExceeded")

    def make(self, made: Object) -> int:
        self._count_cell()
        self.objects.append(made)
        return len(self.objects) - 1

    def make_instance(self, class_name: str) -> Ref:
        require(class_name in self.classes, "MissingUnit")
        return Ref(self.make(Object(of_class=self.classes[class_name])))

    def is_a(self, ref: Ref, class_name: str) -> bool:
        of_class = self.objects[ref.target].of_class
        return class_name == of_class["name"] or class_name in of_class["supertypes"]

    def is_mutable(self, value: Value) -> bool:
        return isinstance(value, Ref) and not self.objects[value.target].of_class["immutable"]

    def may_link(self, local_type: Data) -> bool:
        """Whether storing an unknown value of this type links the object that gets it."""
        kind, name = variant(local_type)
        if kind == "ref" and name in self.classes:
            return not self.classes[name]["immutable"]
        return kind != "int"

    def fits(self, value: Value, local_type: Data) -> bool:
        kind, name = variant(local_type)
        if value is None or kind == "any":
            return True
        if kind == "int":
            return isinstance(value, int) and RANGES[name][0] <= value < RANGES[name][1]
        if kind == "address":
            return isinstance(value, Cell)
        return value == NULL or (isinstance(value, Ref) and self.is_a(value, name))

    def is_possible(self, value: Value, n_objects: int) -> bool:
        """Whether the value is possible among the objects numbered below `n_objects`."""
        match value:
            case Ref(target):
                return target < n_objects and self.objects[target].of_class is not None
            case Cell(owner, key):
                is_owner = owner == STATICS or self.is_possible(Ref(owner), n_objects)
                return is_owner and key.kind != "local"
        return True

    def get(self, cell: Cell) -> Value:
        if cell.owner >= len(self.objects):
            return None
        owner = self.objects[cell.owner]
        return owner.cells.get(cell.key, owner.fill if cell.key.kind == "element" else None)

    def give(self, cell: Cell, value: Value) -> None:
        owner = self.objects[cell.owner]
        if cell.key.kind == "local":
            require(self.fits(value, owner.of_method["locals"][cell.key.which]), "TypeMismatch")
        if cell.key not in owner.cells:
            self._count_cell()
        owner.cells[cell.key] = value
        owner.is_linked |= self.links(value)

    def links(self, value: Value) -> bool:
        return isinstance(value, Cell) or self.is_mutable(value)

    def forget(self, owner: int, is_forgotten: Callable[[Key], bool]) -> None:
        """Forgets an object's fill, and some of its cells."""
        target = self.objects[owner]
        left = {key: value for key, value in target.cells.items() if not is_forgotten(key)}
        self.n_cells -= len(target.cells) - len(left)
        target.cells, target.fill = left, None

    def remember(self, question: Question, value: Value) -> None:
        self.remembered[question] = Remembered(value, len(self.objects))

    def recall(self, question: Question) -> Value:
        return self.remembered[question].value if question in self.remembered else None

    def fleeting(self) -> list[Question]:
        return [question for question in self.remembered if question[0] not in self.lasting]

    def note_write(self, written: int) -> None:
        for question in self.fleeting():
            self.spend(1 + len(question[1]))
            targets = [value.target for value in question[1] if isinstance(value, Ref)]
            existed = written < self.remembered[question].n_objects
            may_reach = existed and any(self.objects[target].is_linked for target in targets)
            if written == STATICS or written in targets or may_reach:
                del self.remembered[question]
