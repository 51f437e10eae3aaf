"""Compares the second checker's opinion with one result of `prg-verify --format json`."""

import re
from dataclasses import asdict

from checker import Refused, Verified, state_of
from checker.cddl import Data
from checker.state import Assumption

# The specification leaves the wording of assumptions open. This is prg-verify's.
_ALWAYS = "memory suffices and no other thread writes"
_WORDINGS = {
    "query": r"'(.*)' answers the same for the same arguments",
    "choice": r"the branch '(.*)' goes the same way each time",
    "returns": r"'(.*)' returns, and leaves alone what it was not handed",
    "answer": r"before the cycle, '(.*?)' gave .* and wrote only what the witness says",
    "contract": r"the declared contract of '(.*)' is true",
}


def differences(opinion: Verified | Refused, result: Data) -> list[str]:
    error = result.get("error")
    if isinstance(opinion, Refused):
        if error in opinion.errors and result["status"] == state_of(error):
            return []
        allowed = " or ".join(sorted(opinion.errors))
        return [f"expected {allowed}, got {result['status']}: {result.get('reason')}"]
    if result["status"] != "verified":
        return [f"expected verified, got {result['status']}: {result['reason']}"]

    expected = _with_spans_inline(asdict(opinion.finding))
    expected["flow"] = [_with_spans_inline(step) for step in expected["flow"]]
    expected["conclusion_digest"] = opinion.conclusion_digest
    expected["assumptions"] = opinion.assumptions | {Assumption("other", _ALWAYS)}
    actual = result["finding"] | {
        "conclusion_digest": result["derivation"]["conclusion_digest"],
        "assumptions": set(map(_read_assumption, result["assumptions"])),
    }
    return [
        f"expected {key} {value!r}, got {actual.get(key)!r}"
        for key, value in expected.items()
        if actual.get(key) != value
    ]


def _with_spans_inline(record: dict[str, Data]) -> dict[str, Data]:
    span: dict[str, Data] = record.pop("span")
    return record | span


def _read_assumption(text: str) -> Assumption:
    for kind, wording in _WORDINGS.items():
        if found := re.fullmatch(wording, text, re.DOTALL):
            return Assumption(kind, found[1])
    return Assumption("other", text)
