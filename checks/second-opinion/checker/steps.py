"""SPEC.md's "Steps and rules"."""

from .cddl import Data, variant
from .comparison import check_comparison
from .faults import Faults
from .replay import Run, head_loop
from .values import read_cell, read_value

SUMMARY = "SUMMARY.OUTCOME_PROGRESS"

# PROGRESS.NONE also needs the summaries, which only the replay can list.
PREMISES: dict[str, list[str]] = {
    "FACT.LOOP_GUARD": [],
    "CFG.REACHABLE": [],
    "CFG.BRANCH": ["CFG.REACHABLE"],
    "CFG.BACKEDGE_NO_EXIT": ["CFG.BRANCH"],
    SUMMARY: ["CFG.BRANCH"],
    "PROGRESS.NONE": ["CFG.BRANCH"],
    "PRG001.INTRO": ["FACT.LOOP_GUARD", "CFG.BACKEDGE_NO_EXIT", "PROGRESS.NONE"],
    "PRG002.INTRO": ["PROGRESS.NONE"],
}


def _identity(step: Data) -> tuple[str, ...]:
    rule, claim = variant(step["rule"])
    return (rule, claim["callee"], claim["outcome"]) if rule == SUMMARY else (rule,)


def _premises(step: Data, steps: Data) -> list[tuple[str, ...]]:
    return [
        _identity(other) for cited in step["premises"] for other in steps if other["id"] == cited
    ]


def check_graph(steps: Data, faults: Faults) -> None:
    ids = [step["id"] for step in steps]
    faults.expect(len(set(ids)) == len(set(map(_identity, steps))) == len(steps), "DuplicateStep")
    faults.expect(bool(steps) and _identity(steps[-1])[0].endswith(".INTRO"), "NoConclusion")
    for index, step in enumerate(steps):
        for cited in step["premises"]:
            faults.expect(cited in ids, "MissingPremise")
            faults.expect(cited not in ids or cited in ids[:index], "CyclicSteps")
        rule = _identity(step)[0]
        premises = _premises(step, steps)
        faults.expect(len(set(premises)) == len(premises), "WrongPremises")
        rules = [name for name, *_ in premises if (rule, name) != ("PROGRESS.NONE", SUMMARY)]
        faults.expect(sorted(rules) == sorted(PREMISES[rule]), "WrongPremises")


def check_claims(body: Data, run: Run | None, faults: Faults) -> None:
    """Checks each step's claim. If the replay was stuck, only the witness can refute one."""
    for step in body["steps"]:
        rule, claim = variant(step["rule"])
        faults.expect(_agrees_with_witness(rule, claim, body["witness"]), "WrongClaim")
        if run is None:
            continue
        faults.expect(_agrees_with_run(rule, claim, body, run), "WrongClaim")
        if rule == "PROGRESS.NONE":
            cited = {found[1:] for found in _premises(step, body["steps"]) if found[0] == SUMMARY}
            faults.expect(cited == run.cycle.outcomes, "WrongPremises")
    if run is not None:
        check_comparison(run, faults)


def _agrees_with_witness(rule: str, claim: Data, witness: Data) -> bool:
    if any(claim[key] != witness[key] for key in claim.keys() & {"head", "arrival", "n_rounds"}):
        return False
    is_loop = witness["head"]["loop_index"] is not None
    if rule in ("FACT.LOOP_GUARD", "CFG.BACKEDGE_NO_EXIT"):
        return is_loop
    return not (rule == "PRG002.INTRO" and is_loop)


def _agrees_with_run(rule: str, claim: Data, body: Data, run: Run) -> bool:
    match rule:
        case "FACT.LOOP_GUARD":
            loop = head_loop(body)
            return loop is not None and claim["measure"] in allowed_measures(loop, run)
        case "CFG.BRANCH":
            return bool(claim["path"] == run.cycle.path)
        case "SUMMARY.OUTCOME_PROGRESS":
            return (claim["callee"], claim["outcome"]) in run.cycle.outcomes
        case "PROGRESS.NONE":
            state = [(read_cell(cell), read_value(value)) for cell, value in claim["state"]]
            return state == list(run.kept.items())
    return True


def allowed_measures(loop: Data, run: Run) -> list[int | None]:
    measures = loop["measures"]
    tested: list[int | None] = [
        index for index, measure in enumerate(measures) if measure["block"] in run.cycle.path
    ]
    return tested or list(range(len(measures))) or [None]
