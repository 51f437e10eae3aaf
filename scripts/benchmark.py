#!/usr/bin/env python3
"""Times every interface of both binaries on a corpus, beside a baseline command.

Each figure is of a whole process. The commands take turns, so a change in the machine's load falls
on all alike. Peak memory comes from GNU time, in a first round that also warms the caches.
"""

import argparse
import json
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

SMALL_FILE_LINES = 500
MANY_CERTIFICATES = 10_000


@dataclass
class Job:
    name: str
    command: list[str | Path]
    # An exit code above this is a failure, and its time would mean nothing.
    worst_code: int
    seconds: list[float] = field(default_factory=list)
    peak_mib: float = 0


class Bench:
    def __init__(self, corpus: Path, binaries: Path, scratch: Path) -> None:
        self.corpus = corpus
        self.binaries = binaries
        self.scratch = scratch
        folders = [corpus, *corpus.parents]
        self.root = next((folder for folder in folders if (folder / ".git").exists()), corpus)

    def prove(self, name: str, *arguments: str | Path, out: str = "bundle") -> Job:
        command = [self.binaries / "prg-prove", *arguments, "--out", self.scratch / out]
        return Job(name, command, worst_code=1)

    def verify(self, name: str, *arguments: str | Path) -> Job:
        return Job(name, [self.binaries / "prg-verify", *arguments], worst_code=0)

    def run(self, job: Job, *prefix: str | Path) -> float:
        start = time.perf_counter()
        done = subprocess.run(
            [*prefix, *job.command],
            cwd=self.corpus,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        elapsed = time.perf_counter() - start
        if not 0 <= done.returncode <= job.worst_code:
            sys.exit(f"{job.name}: exit {done.returncode}\n{done.stderr.decode(errors='replace')}")
        return elapsed

    def measure(self, jobs: list[Job], rounds: int, pause: float, gnu_time: str) -> None:
        record = self.scratch / "peak"
        for job in jobs:
            self.run(job, gnu_time, "--format=%M", f"--output={record}")
            job.peak_mib = int(record.read_text().split()[-1]) / 1024
        for _ in range(rounds):
            for job in jobs:
                time.sleep(pause)
                job.seconds.append(self.run(job))

    def report(self, size: str, path: Path) -> Any:
        """Makes the bundle and the baseline that the other jobs of this size read."""
        baseline = self.scratch / f"{size}.json"
        self.run(self.prove(size, path, "--write-baseline", baseline, out=size))
        return json.loads((self.scratch / size / "findings.json").read_bytes())

    def interfaces(self, size: str, path: Path, loop: Any) -> Iterator[Job]:
        bundle, facts = self.scratch / size, self.scratch / f"{size}.cbor"
        for name in ["json", "sarif", "github", "msbuild"]:
            yield self.prove(f"{size}: --format {name}", path, "--format", name)
        yield self.prove(f"{size}: --baseline", path, "--baseline", self.scratch / f"{size}.json")
        yield self.prove(f"{size}: --require-progress", path, "--require-progress", "*")
        position = f"{self.root / loop['path']}:{loop['line']}"
        yield self.prove(f"{size}: --explain", path, "--explain", position)
        yield self.prove(f"{size}: --emit-facts", path, "--emit-facts", facts)
        yield self.verify(f"{size}: gate", "gate", bundle)
        yield self.verify(f"{size}: gate --facts", "gate", bundle, "--facts", facts)
        yield self.verify(f"{size}: gate --source", "gate", bundle, "--source", self.root)

    def ownir(self, n_loops: int) -> Iterator[Job]:
        guard = {"measure": "i", "relation": "<", "bound": "end", "direction": "increase"}
        bypass = {"op": "branch", "condition": "skip", "then": [{"op": "continue"}]}
        loop = {"line": 1, "guard": guard, "body": [bypass, {"op": "advance"}]}
        loops = [{"file": f"File{index}.cs", **loop} for index in range(n_loops)]
        name = f"OwnIR with {n_loops:,} findings"
        document = self.scratch / f"{name}.json"
        text = json.dumps({"ownir_version": 0, "module": "Bench", "progress_loops": loops})
        document.write_text(text)
        yield self.prove(name, document, out=name)
        yield self.verify(f"{name}: gate", "gate", self.scratch / name)

    def other_jobs(self, report: Any) -> Iterator[Job]:
        def distance(path: str) -> int:
            return abs((self.root / path).read_bytes().count(b"\n") - SMALL_FILE_LINES)

        loops = {loop["path"]: loop for loop in report["loops"]}
        if not loops:
            sys.exit("the corpus has no loop")
        loop = loops[min(loops, key=distance)]
        small = self.root / loop["path"]
        self.report("file", small)
        print(f"The file is {loop['path']}.")
        yield from self.interfaces("corpus", self.corpus, loop)
        yield self.prove("file", small, out="file")
        yield from self.interfaces("file", small, loop)

        solutions = [
            path
            for path in [*self.corpus.rglob("*.sln"), *self.corpus.rglob("*.slnx")]
            if not any(part.startswith(".") for part in path.relative_to(self.corpus).parts)
        ]
        if solution := max(sorted(solutions), key=lambda it: it.stat().st_size, default=None):
            yield self.prove(solution.name, solution)
        yield from self.ownir(10)
        yield from self.ownir(MANY_CERTIFICATES)

        certificates = self.scratch.glob("corpus/derivations/*.cbor")
        if by_size := sorted((path.stat().st_size, path) for path in certificates):
            size, median = by_size[len(by_size) // 2]
            yield self.verify(f"the median certificate, of {size:,} bytes", median)


def print_table(jobs: list[Job]) -> None:
    print("\n| Work | Median, ms | Least, ms | Peak, MiB |\n|---|--:|--:|--:|")
    for job in jobs:
        median, least = statistics.median(job.seconds) * 1000, min(job.seconds) * 1000
        print(f"| {job.name} | {median:,.1f} | {least:,.1f} | {job.peak_mib:,.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of C# sources")
    parser.add_argument("baseline", nargs="?", help="a command, which gets the corpus as argument")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pause", type=float, default=0, help="seconds to wait before each run")
    parser.add_argument("--whole-run", action="store_true", help="time no other interface")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[1] / "target/release")
    options = parser.parse_args()
    gnu_time = shutil.which("time") or sys.exit("GNU time is not installed")

    with TemporaryDirectory() as scratch:
        bench = Bench(options.corpus.resolve(), options.bin.resolve(), Path(scratch))
        report = bench.report("corpus", bench.corpus)
        print(f"{report['coverage']['files']:,} files, {len(report['loops']):,} loops.")
        jobs = [bench.prove("corpus", bench.corpus, out="corpus")]
        if options.baseline:
            program, *arguments = shlex.split(options.baseline)
            found = shutil.which(program) or sys.exit(f"cannot run {program}")
            jobs.append(Job("baseline", [Path(found).absolute(), *arguments, bench.corpus], 0))
        if not options.whole_run:
            jobs += bench.other_jobs(report)
        bench.measure(jobs, options.rounds, options.pause, gnu_time)

    print_table(jobs)
    if options.baseline:
        ours, theirs = jobs[:2]
        speed = statistics.median(theirs.seconds) / statistics.median(ours.seconds)
        memory = ours.peak_mib / theirs.peak_mib
        print(f"\n{speed:.1f} times as fast as the baseline, in {memory:.0%} of its peak memory.")


if __name__ == "__main__":
    main()
