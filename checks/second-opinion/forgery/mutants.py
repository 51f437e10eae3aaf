"""The mix of mutations."""

from collections.abc import Callable
from random import Random

import cbor2

from checker.cddl import Data
from checker.faults import Refusal
from checker.opening import open_certificate
from checker.replay import replay

from .encoding import break_type, damage_bytes, loosen, rename
from .grafts import graft
from .repair import PATIENCE, keep_most, rewrite_steps, seal, tidy
from .structure import Mutator

_LARGEST_PARENT = 30_000


def _forging(*sections: str, is_grafted: bool = False) -> Callable[[Random, Data], bytes]:
    def forge(random: Random, certificate: Data) -> bytes:
        body = certificate["body"]
        if is_grafted:
            graft(random, body)
            if random.random() < 0.8:
                keep_most(body)
            rewrite_steps(body)
        for section in sections:
            # The round trip parts what the steps share with the witness.
            certificate["body"] = body = cbor2.loads(cbor2.dumps(body))
            Mutator(random, body).mutate(section)
        if random.random() < 0.85:
            tidy(body)
        if "facts" in sections and random.random() < 0.3:
            keep_most(body)
        if sections and "steps" not in sections and random.random() < 0.7:
            rewrite_steps(body)
        return seal(certificate)

    return forge


def _swap_measure(random: Random, certificate: Data) -> bytes:
    """Names any measure of a grafted loop, where only those on the path will do."""
    body = certificate["body"]
    graft(random, body)
    keep_most(body)
    rewrite_steps(body)
    for step in body["steps"]:
        if guard := step["rule"].get("FACT.LOOP_GUARD"):
            guard["measure"] = random.choice([0, 0, 1, 2, None])
    return seal(certificate)


# Each kind's weight, and its maker.
_KINDS: dict[str, tuple[int, Callable[[Random, Data], bytes]]] = {
    "facts": (20, _forging("facts")),
    "witness": (14, _forging("witness")),
    "both": (4, _forging("facts", "witness")),
    "steps": (10, _forging("steps")),
    "sources": (4, _forging("sources")),
    "files": (1, _forging("files")),
    "graft": (25, _forging(is_grafted=True)),
    "graft-witness": (8, _forging("witness", is_grafted=True)),
    "measure": (4, _swap_measure),
    "type": (5, break_type),
    "names": (2, rename),
    "loose": (3, loosen),
    "bytes": (4, lambda random, certificate: damage_bytes(random, seal(certificate))),
}


def is_fit_to_mutate(file: bytes) -> bool:
    """Whether the file opens, and is small and quick enough to be checked many times."""
    try:
        body = open_certificate(file)
    except Refusal:
        return False
    try:
        replay(body, PATIENCE)
    except Refusal as refusal:
        return "LimitExceeded" not in refusal.errors
    return len(file) <= _LARGEST_PARENT


def mutant_of(random: Random, file: bytes) -> tuple[str, bytes]:
    """A kind of mutation, and such a mutant of a file that opens."""
    (kind,) = random.choices(list(_KINDS), [weight for weight, _ in _KINDS.values()])
    return kind, _KINDS[kind][1](random, cbor2.loads(file))
