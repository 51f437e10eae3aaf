"""The comparison of the head state with the end state."""

from collections import defaultdict

from .faults import Faults
from .replay import Run
from .values import STATICS, Cell, Ref, Value, object_in


class Renaming:
    """Steps 2 and 3. The pairs form a relation, so the order of the walk does not matter."""

    def __init__(self, run: Run) -> None:
        self.pairs: set[tuple[int, int]] = set()
        self.changed: set[Cell] = set()

        kept_cells = defaultdict(list)
        for cell in run.kept:
            kept_cells[cell.owner].append(cell)
        pending = [(run.cycle.head_frame.number, run.machine.stack[-1].number), (STATICS, STATICS)]
        for (_, arguments), value in run.queries.items():
            named = map(object_in, (*arguments, value))
            pending += [(target, target) for target in named if target is not None]

        while pending:
            pair = pending.pop()
            if pair in self.pairs:
                continue
            self.pairs.add(pair)
            for cell in kept_cells[pair[0]]:
                before, after = run.kept[cell], run.machine.state.get(Cell(pair[1], cell.key))
                if not _are_alike(before, after):
                    self.changed.add(cell)
                elif isinstance(before, Ref | Cell) and isinstance(after, Ref | Cell):
                    pending.append((before[0], after[0]))


def _are_alike(before: Value, after: Value) -> bool:
    if isinstance(before, Cell):
        return isinstance(after, Cell) and before.key == after.key
    return isinstance(after, Ref) if isinstance(before, Ref) else before == after


def check_comparison(run: Run, faults: Faults) -> None:
    objects = run.machine.state.objects
    faults.expect(run.queries.keys() <= run.machine.state.remembered.keys(), "QueryForgotten")

    renaming = Renaming(run)
    faults.expect(not renaming.changed, "StateChanged")
    successors = dict(renaming.pairs)
    faults.expect(len(renaming.pairs) == len(set(successors.values())), "NoRenaming")
    for first, second in renaming.pairs:
        faults.expect(objects[first].of_class is objects[second].of_class, "NoRenaming")
        faults.expect(objects[first].of_method is objects[second].of_method, "NoRenaming")
    faults.expect(all(cell.owner in successors for cell in run.kept), "UnreachableCell")

    for target in run.cycle.handed:
        while target in successors:
            target = successors.pop(target)
            faults.expect(not objects[target].is_linked, "UnboundedWrite")
