"""A second certificate checker, written from SPEC.md alone and used only to test the first."""

from dataclasses import dataclass
from pathlib import Path

from .audit import audit
from .faults import Faults, Refusal
from .finding import Finding, finding_of
from .opening import digest_of, open_certificate
from .replay import replay
from .state import Assumption
from .steps import check_claims, check_graph

_STATES = {
    "WrongDigest": "digest-mismatch",
    "OtherSource": "digest-mismatch",
    "UnknownSchema": "unsupported",
    "UnknownVocabulary": "unsupported",
}


@dataclass(frozen=True)
class Verified:
    finding: Finding
    conclusion_digest: str
    assumptions: set[Assumption]


@dataclass(frozen=True)
class Refused:
    """Holds each error that a verifier may report."""

    errors: frozenset[str]


def state_of(error: str) -> str:
    return _STATES.get(error, "invalid")


def check(file: bytes, facts: Path | None = None, source: Path | None = None) -> Verified | Refused:
    try:
        body = open_certificate(file)
        audit(body, facts, source)
        faults = Faults()
        check_graph(body["steps"], faults)
        run = None
        with faults.gathering():
            run = replay(body)
        check_claims(body, run, faults)
        faults.settle()
    except Refusal as refusal:
        return Refused(refusal.errors)
    assert run is not None
    conclusion = [body["steps"][-1]["rule"], body["facts_digest"]]
    return Verified(finding_of(body, run), digest_of(conclusion), run.machine.state.assumptions)
