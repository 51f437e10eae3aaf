"""Checks the catalogue against .NET: each probe's real outcome must be one that its facts allow."""

import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cbor2

from checks.contracts.inputs import argument
from checks.contracts.interpreter import Contradiction, Program
from checks.product import tool
from checks.runtime import Job, Runtime, split_handle

PROBES = Path(__file__).parent / "probes"
CALLS_PER_PROBE = 200


def lower(folder: Path) -> Program:
    facts = folder / "facts.cbor"
    subprocess.run([tool("prg-prove"), PROBES, "--emit-facts", facts], check=True)
    return Program(cbor2.loads(facts.read_bytes()))


def calls(program: Program) -> list[tuple[str, Job]]:
    """The probes are the methods of the classes in the namespace Probes."""
    jobs = []
    for handle in program.methods:
        if handle.startswith("Probes.") and handle.endswith(")"):
            owner, name, types = split_handle(handle)
            random = Random(handle)
            for _ in range(CALLS_PER_PROBE if types else 1):
                jobs.append((handle, Job(owner, name, [argument(random, kind) for kind in types])))
    return jobs


def main() -> int:
    with TemporaryDirectory() as folder:
        program = lower(Path(folder))
        jobs = calls(program)
        real = Runtime(sorted(PROBES.glob("*.cs")), Path(folder)).run([job for _, job in jobs])

    faults: dict[str, str] = {}
    n_agreed = Counter[str]()
    returned = set()
    for (handle, job), outcome in zip(jobs, real, strict=True):
        try:
            allowed = program.outcomes(handle, job.arguments)
        except Contradiction as contradiction:
            allowed = {str(contradiction)}
        if allowed is None:
            continue
        if outcome not in allowed:
            faults.setdefault(handle, f".NET {outcome}, the model {allowed}, on {job.arguments}")
            continue
        n_agreed[handle] += 1
        if outcome.startswith("returns"):
            returned.add(handle)
    # A probe that the facts never decide would pass whatever its model says.
    probes = {handle for handle, _ in jobs}
    for handle in probes - returned:
        faults.setdefault(handle, "the facts decide no call of it that returns")

    for handle, fault in sorted(faults.items()):
        print(f"{handle}: {fault}")
    n_models = sum(program.methods[name]["origin"] == "catalogue" for name in program.was_run)
    print(
        f"{len(probes)} probes ran {n_models} model methods: {n_agreed.total()} of {len(jobs)} calls"
        f" were decided and agree with .NET, and {len(faults)} probes failed"
    )
    return 1 if faults or not probes else 0


if __name__ == "__main__":
    sys.exit(main())
