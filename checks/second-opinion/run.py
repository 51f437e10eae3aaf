"""Checks that prg-verify and the second checker agree on vectors, real certificates and mutants."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random

import cbor2

from agreement import differences
from checker import Verified, check
from checker.cddl import ROOT, Data
from forgery.limits import at_limits
from forgery.mutants import is_fit_to_mutate, mutant_of

BINARIES = ROOT / os.environ.get("PRG_BIN", "target/release")
VECTORS = ROOT / "certificates"
SCRATCH = ROOT / "target" / "second-opinion"
BATCH = 500
INPUTS = ("facts", "source")
PADDED = ("valid/query-outlasts-a-write-that-it-cannot-reach.cbor", "valid/mutual-recursion.cbor")


@dataclass(frozen=True)
class Case:
    file: Path
    facts: Path | None = None
    source: Path | None = None


def vectors() -> list[Case]:
    expected = json.loads((VECTORS / "expected.json").read_bytes())
    return [
        Case(VECTORS / name, **{key: VECTORS / entry[key] for key in entry.keys() & INPUTS})
        for name, entry in expected.items()
    ]


def proved() -> list[Case]:
    """The certificates of tests/cases. Each file there is a program of its own."""
    cases = []
    for program in sorted((ROOT / "tests" / "cases").rglob("*.cs")):
        bundle = SCRATCH / "proved" / program.parent.name / program.stem
        command = [str(BINARIES / "prg-prove"), str(program), f"--out={bundle}"]
        subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
        cases += [Case(file) for file in sorted(bundle.glob("derivations/*.cbor"))]
    return cases


def save(name: str, content: bytes) -> Case:
    file = SCRATCH / "mutants" / f"{name}.cbor"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return Case(file)


def mutants(families: list[list[Case]], seed: int, n_mutants: int) -> list[Case]:
    """Each mutant depends only on the parents, the seed and its own number."""
    files = [[case.file.read_bytes() for case in family] for family in families]
    parents = [fit for family in files if (fit := list(filter(is_fit_to_mutate, family)))]
    cases = []
    for number in range(n_mutants):
        random = Random(f"{seed}/{number}")
        kind, content = mutant_of(random, random.choice(random.choice(parents)))
        cases.append(save(f"{number}-{kind}", content))
    return cases


def padded(case: Case) -> list[Case]:
    certificate = cbor2.loads(case.file.read_bytes())
    return [save(f"{case.file.stem}-{name}", content) for name, content in at_limits(certificate)]


def verify(cases: list[Case]) -> Iterator[tuple[Case, Data]]:
    for inputs, group in groupby(cases, lambda case: (case.facts, case.source)):
        options = [f"--{name}={path}" for name, path in zip(INPUTS, inputs, strict=True) if path]
        alike = list(group)
        for start in range(0, len(alike), BATCH):
            batch = alike[start : start + BATCH]
            command = [str(BINARIES / "prg-verify"), "--format=json", *options]
            command += [str(case.file) for case in batch]
            output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
            yield from zip(batch, json.loads(output)["results"], strict=True)


def judge(title: str, cases: list[Case]) -> Counter[bool]:
    """Prints each disagreement and a tally. A group in which nothing verifies has tested little."""
    agreed: Counter[bool] = Counter()
    results: Counter[str] = Counter()
    n_open = 0
    for case, result in verify(cases):
        opinion = check(case.file.read_bytes(), case.facts, case.source)
        found = differences(opinion, result)
        for difference in found:
            print(f"FAILED {case.file.relative_to(ROOT)}: {difference}")
        agreed[not found] += 1
        results[result.get("error") or result["status"]] += 1
        n_open += not isinstance(opinion, Verified) and len(opinion.errors) > 1
    if not results["verified"]:
        print(f"FAILED {title}: none is verified")
        agreed[False] += 1
    print(f"{title}: {len(cases)}, of which {n_open} allow several errors")
    print("  " + ", ".join(f"{count} {name}" for name, count in results.most_common()))
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mutants", type=int, default=5000, metavar="N")
    options = parser.parse_args()

    shutil.rmtree(SCRATCH, ignore_errors=True)
    given, real = vectors(), proved()
    valid = [case for case in given if case.file.parent.name == "valid"]
    agreed = judge("vectors", given) + judge("proved", real)
    agreed += judge("at limits", [case for name in PADDED for case in padded(Case(VECTORS / name))])
    agreed += judge("mutants", mutants([given, valid, real], options.seed, options.mutants))
    print(f"{agreed[True]} passed, {agreed[False]} failed")
    return 1 if agreed[False] else 0


if __name__ == "__main__":
    sys.exit(main())
