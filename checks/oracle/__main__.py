"""Analyses random programs, then runs them on .NET.

Every finding's witness must hang, and no loop or recursion that is called `progress` may.
A fault is only counted, as excused, where the run is outside what the verdict claims: the arguments
lack a part of the witness, or the program breaks an assumption that the proof lists.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from checks.oracle import vocabulary
from checks.oracle.forms import FORMS_BY_NAME
from checks.oracle.generator import Program, generate
from checks.oracle.inputs import is_rebuilt_exactly, random_arguments, witness_arguments
from checks.product import tool
from checks.runtime import Job, Runtime, split_handle

PROGRAMS_PER_BATCH = 1000
RUNS_PER_PROGRAM = 24
COLUMNS = ["programs", "stall", "progress", "skipped", "runs", "excused", "disagreements"]
DISTINCT_OBJECTS = "objects that are found in different ways are different"

# The counts of each form.
Tally = defaultdict[str, Counter[str]]


@dataclass
class Trial:
    program: Program
    job: Job
    # A witness's run must hang. Any other must not hang at one of these lines.
    progress_lines: set[int] | None
    is_excused: bool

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


def trials(programs: dict[str, Program], folder: Path, tally: Tally) -> Iterator[Trial]:
    report = output_of(folder, "prg-prove", "analysed", "--exit-zero", "--out", "out")
    for problem in report["problems"]:
        name = Path(problem["path"]).stem
        print(f"{name}: {problem['message']}\n{programs[name].text()}")
        tally[programs[name].form.name]["disagreements"] += 1
    progress_lines: dict[str, set[int]] = {}
    excused = set()
    for site in report["loops"] + report["recursions"]:
        name = Path(site["path"]).stem
        tally[programs[name].form.name][site["verdict"]] += 1
        if site["verdict"] == "progress":
            progress_lines.setdefault(name, set()).add(site["line"])
            if programs[name].form.hides_aliases and DISTINCT_OBJECTS in site.get("assumes", []):
                excused.add(name)
    for name, lines in progress_lines.items():
        random = Random(name)
        for _ in range(RUNS_PER_PROGRAM):
            arguments = random_arguments(random, programs[name].parameters)
            yield Trial(
                programs[name], Job(f"{name}.Subject", "Run", arguments), lines, name in excused
            )
    for finding in report["findings"]:
        certificate = output_of(
            folder, "prg-verify", "show", "out/" + finding["derivation"]["artifact"]
        )
        witness = certificate["body"]["witness"]
        owner, method, _ = split_handle(witness["entry"])
        job = Job(owner, method, witness_arguments(witness))
        yield Trial(
            programs[Path(finding["path"]).stem], job, None, not is_rebuilt_exactly(witness)
        )


def check_batch(programs: dict[str, Program], folder: Path, tally: Tally) -> None:
    (folder / "analysed").mkdir()
    (folder / "analysed/Prelude.cs").write_text(vocabulary.PRELUDE)
    for name, program in programs.items():
        (folder / f"analysed/{name}.cs").write_text(program.text())
        tally[program.form.name]["programs"] += 1
    watched = "".join(program.watched_text() for program in programs.values())
    (folder / "Watched.cs").write_text(vocabulary.PRELUDE + watched)

    batch = list(trials(programs, folder, tally))
    outcomes = Runtime([folder / "Watched.cs"], folder).run([trial.job for trial in batch])
    reported = set()
    for trial, outcome in zip(batch, outcomes, strict=True):
        program, fault = trial.program, trial.fault(outcome)
        counts = tally[program.form.name]
        counts["runs"] += 1
        if fault and trial.is_excused:
            counts["excused"] += 1
        elif fault and program.name not in reported:
            reported.add(program.name)
            counts["disagreements"] += 1
            print(f"{program.name}: {fault}\n{program.text()}on {trial.job}\n")


def print_table(rows: dict[str, Counter[str]]) -> None:
    print("form".ljust(12), *COLUMNS, sep="  ")
    for name, counts in rows.items():
        print(name.ljust(12), *(str(counts[key]).rjust(len(key)) for key in COLUMNS), sep="  ")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="how many programs to try")
    parser.add_argument("--first", type=int, default=0, help="the number of the first one")
    parser.add_argument("--form", choices=FORMS_BY_NAME, help="make programs of this form alone")
    options = parser.parse_args()
    form = FORMS_BY_NAME.get(options.form)
    numbers = range(options.first, options.first + options.count)
    tally: Tally = defaultdict(Counter)
    for start in range(0, len(numbers), PROGRAMS_PER_BATCH):
        batch = [generate(number, form) for number in numbers[start : start + PROGRAMS_PER_BATCH]]
        with TemporaryDirectory() as folder:
            check_batch({program.name: program for program in batch}, Path(folder), tally)
    total = sum(tally.values(), Counter[str]())
    print_table({**tally, "all": total})
    # An analysis that decides nothing would never disagree.
    is_undecided = form is None and total["stall"] + total["progress"] < len(numbers) // 4
    return 1 if total["disagreements"] or is_undecided else 0


if __name__ == "__main__":
    sys.exit(main())
