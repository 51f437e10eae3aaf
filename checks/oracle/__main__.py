"""Analyses random programs, then runs them on .NET.

Every finding's witness must hang, and no loop or recursion that is called `progress` may.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from checks.oracle import vocabulary
from checks.oracle.generator import Program, generate
from checks.oracle.inputs import random_arguments, witness_arguments
from checks.product import tool
from checks.runtime import Job, Runtime, split_handle

PROGRAMS_PER_BATCH = 1000
RUNS_PER_PROGRAM = 24


@dataclass
class Trial:
    program: Program
    job: Job
    # A witness's run must hang. Any other must not hang at one of these lines.
    progress_lines: set[int] | None

    def fault(self, outcome: str) -> str | None:
        if self.progress_lines is None:
            hangs = outcome.startswith(("hangs", "runs long"))
            return None if hangs else f"the witness of a finding {outcome}"
        if outcome in {f"hangs {line}" for line in self.progress_lines}:
            return f"line {outcome.split()[1]} is called progress, and hangs"
        return None


def output_of(folder: Path, name: str, *arguments: str) -> Any:
    command = [str(tool(name)), *arguments, "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return json.loads(done.stdout or sys.exit(done.stderr.decode()))


def trials(programs: dict[str, Program], folder: Path, tally: Counter[str]) -> Iterator[Trial]:
    report = output_of(folder, "prg-prove", "analysed", "--exit-zero", "--out", "out")
    for problem in report["problems"]:
        name = Path(problem["path"]).stem
        print(f"{name}: {problem['message']}\n{programs[name].text()}")
        tally["disagreements"] += 1
    progress_lines: dict[str, set[int]] = {}
    for site in report["loops"] + report["recursions"]:
        tally[site["verdict"]] += 1
        if site["verdict"] == "progress":
            progress_lines.setdefault(Path(site["path"]).stem, set()).add(site["line"])
    for name, lines in progress_lines.items():
        random = Random(name)
        for _ in range(RUNS_PER_PROGRAM):
            arguments = random_arguments(random, programs[name].parameters)
            yield Trial(programs[name], Job(name, "Run", arguments), lines)
    for finding in report["findings"]:
        certificate = output_of(
            folder, "prg-verify", "show", "out/" + finding["derivation"]["artifact"]
        )
        witness = certificate["body"]["witness"]
        owner, method, _ = split_handle(witness["entry"])
        yield Trial(programs[owner], Job(owner, method, witness_arguments(witness)), None)


def check_batch(numbers: range, folder: Path, tally: Counter[str]) -> None:
    programs = {program.name: program for program in map(generate, numbers)}
    (folder / "analysed").mkdir()
    (folder / "analysed/Prelude.cs").write_text(vocabulary.PRELUDE)
    for name, program in programs.items():
        (folder / f"analysed/{name}.cs").write_text(program.text())
    watched = "".join(program.watched_text() for program in programs.values())
    (folder / "Watched.cs").write_text(vocabulary.PRELUDE + watched)

    batch = list(trials(programs, folder, tally))
    outcomes = Runtime([folder / "Watched.cs"], folder).run([trial.job for trial in batch])
    tally["runs"] += len(batch)
    reported = set()
    for trial, outcome in zip(batch, outcomes, strict=True):
        if (fault := trial.fault(outcome)) and trial.program.name not in reported:
            reported.add(trial.program.name)
            print(
                f"{trial.program.name}: {fault}\n{trial.program.text()}on {trial.job.arguments}\n"
            )
    tally["disagreements"] += len(reported)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="how many programs to try")
    parser.add_argument("--first", type=int, default=0, help="the number of the first one")
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.count)
    tally = Counter[str]()
    for start in range(0, len(numbers), PROGRAMS_PER_BATCH):
        with TemporaryDirectory() as folder:
            check_batch(numbers[start : start + PROGRAMS_PER_BATCH], Path(folder), tally)
    print(
        f"{len(numbers)} programs: {tally['stall']} stall, {tally['progress']} progress,"
        f" {tally['skipped']} skipped; {tally['runs']} runs, {tally['disagreements']} disagreements"
    )
    # An analysis that decides nothing would never disagree.
    is_undecided = tally["stall"] + tally["progress"] < len(numbers) // 4
    return 1 if tally["disagreements"] or is_undecided else 0


if __name__ == "__main__":
    sys.exit(main())
