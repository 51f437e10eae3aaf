"""Makes a changed certificate consistent again, so that its mutation is what gets judged."""

from contextlib import suppress

from checker.cddl import Data
from checker.comparison import Renaming
from checker.faults import Refusal
from checker.opening import digest_of, encode
from checker.replay import Run, head_loop, replay, run_stem
from checker.steps import PREMISES, SUMMARY, allowed_measures
from checker.values import Cell, Ref, Value, object_in

# A repair that takes longer than this is of a run that never arrives.
PATIENCE = 20_000


def seal(certificate: Data) -> bytes:
    body = certificate["body"]
    body["facts_digest"] = digest_of(body["facts"])
    certificate["digest"] = digest_of(body)
    return encode(certificate)


def tidy(body: Data) -> None:
    """Puts the units in order and fits the side table to them, so that the certificate opens."""
    facts = body["facts"]
    for holder, section, key in (
        (facts, "classes", "name"),
        (facts, "methods", "name"),
        (body, "sources", "method"),
    ):
        entries = {entry[key].encode(): entry for entry in holder[section]}
        holder[section] = [entries[name] for name in sorted(entries)]
    n_loops = {method["name"]: len(method["loops"]) for method in facts["methods"]}
    body["sources"] = [source for source in body["sources"] if source["method"] in n_loops]
    for source in body["sources"]:
        count = n_loops[source["method"]]
        source["loops"] = (source["loops"] + [source["span"]] * count)[:count]


def write_cell(cell: Cell) -> Data:
    kind, which = cell.key
    return [cell.owner, kind if which is None else {kind: which}]


def write_value(value: Value) -> Data:
    match value:
        case int():
            return {"int": value}
        case Ref(target):
            return {"ref": target}
        case Cell():
            return {"address": write_cell(value)}
    return value or "unknown"


def rewrite_steps(body: Data, max_steps: int = PATIENCE) -> None:
    """Writes the steps that the replay bears out, unless it is stuck."""
    with suppress(Refusal):
        body["steps"] = _steps(body, replay(body, max_steps))


def keep_most(body: Data, max_steps: int = PATIENCE) -> None:
    """Keeps each cell that recurs, so that the steps state as many computed values as they can."""
    witness = body["witness"]
    with suppress(Refusal):
        machine = run_stem(body, max_steps)
        roots = [0, machine.stack[-1].number]
        kept = []
        for owner in roots:
            for key, value in machine.state.objects[owner].cells.items():
                if value is not None:
                    kept.append(Cell(owner, key))
                if (target := object_in(value)) is not None and target not in roots:
                    roots.append(target)
        while True:
            witness["kept"] = [write_cell(cell) for cell in kept]
            renaming = Renaming(replay(body, max_steps))
            paired = {first for first, _ in renaming.pairs}
            lost = renaming.changed | {cell for cell in kept if cell.owner not in paired}
            if not lost:
                return
            kept = [cell for cell in kept if cell not in lost]


def _steps(body: Data, run: Run) -> list[Data]:
    witness = body["witness"]
    head = witness["head"]
    state = [[write_cell(cell), write_value(value)] for cell, value in run.kept.items()]
    claims: list[tuple[str, Data]] = [
        ("CFG.REACHABLE", {"head": head, "arrival": witness["arrival"]}),
        ("CFG.BRANCH", {"path": run.cycle.path}),
        *((SUMMARY, {"callee": name, "outcome": end}) for name, end in sorted(run.cycle.outcomes)),
        ("PROGRESS.NONE", {"state": state}),
    ]
    if (loop := head_loop(body)) is None:
        claims.append(("PRG002.INTRO", {"head": head}))
    else:
        claims += [
            ("FACT.LOOP_GUARD", {"head": head, "measure": allowed_measures(loop, run)[-1]}),
            ("CFG.BACKEDGE_NO_EXIT", {"n_rounds": witness["n_rounds"]}),
            ("PRG001.INTRO", {"head": head}),
        ]
    steps = []
    for number, (rule, claim) in enumerate(claims):
        needed = PREMISES[rule] + ([SUMMARY] if rule == "PROGRESS.NONE" else [])
        premises = [index for index, (other, _) in enumerate(claims) if other in needed]
        steps.append({"id": number, "rule": {rule: claim}, "premises": premises})
    return steps
