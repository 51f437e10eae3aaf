#!/usr/bin/env python3
"""Runs prg-prove on each folder of CORPORA and holds the findings to data/sweep.jsonl.

It fails on a finding that the file does not classify, and on a classified one that has gone.
With --update it rewrites the file, leaving new findings for a reader to classify.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path

LABELS = Path(__file__).resolve().parent.parent / "data" / "sweep.jsonl"
CLASSES = ("real", "false", "uncertain")


@dataclass(frozen=True, order=True)
class Entry:
    corpus: str
    place: str
    rule: str
    fingerprint: str
    label: str = ""
    reason: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.corpus, self.fingerprint

    @property
    def is_explained(self) -> bool:
        return self.label in CLASSES and bool(self.reason)


def analyse(corpus: Path) -> list[Entry]:
    prove = Path(os.environ.get("PRG_BIN", "target/release")).resolve() / "prg-prove"
    with tempfile.TemporaryDirectory() as out:
        run = subprocess.run(
            [prove, ".", "--format", "json", "--out", out],
            cwd=corpus,
            capture_output=True,
            text=True,
            check=False,
        )
    if run.returncode not in (0, 1):
        sys.exit(f"{corpus.name}: prg-prove failed:\n{run.stderr}")
    return [
        Entry(corpus.name, f"{f['path']}:{f['line']}", f["rule"], f["fingerprint"])
        for f in json.loads(run.stdout)["findings"]
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, metavar="CORPORA")
    parser.add_argument("--update", action="store_true")
    arguments = parser.parse_args()

    lines = LABELS.read_text(encoding="utf-8").splitlines()
    known = {entry.key: entry for entry in (Entry(**json.loads(x)) for x in lines)}
    corpora = sorted(path for path in arguments.corpora.iterdir() if path.is_dir())
    found = [
        replace(known.get(entry.key, entry), place=entry.place)
        for corpus in corpora
        for entry in analyse(corpus)
    ]
    new = [entry for entry in found if not entry.is_explained]
    gone = [known[key] for key in sorted(known.keys() - {e.key for e in found})]
    for change, entries in (("unclassified", new), ("gone", gone)):
        for entry in entries:
            print(f"{change}: {entry.rule} {entry.corpus}/{entry.place} {entry.label}")
    if arguments.update:
        text = "".join(json.dumps(asdict(entry)) + "\n" for entry in sorted(found))
        LABELS.write_text(text, encoding="utf-8")

    tally = Counter(entry.label for entry in found)
    counts = ", ".join(f"{tally[label]} {label}" for label in CLASSES)
    print(f"{len(found)} findings in {len(corpora)} corpora: {counts}")
    return 1 if new or (gone and not arguments.update) else 0


if __name__ == "__main__":
    sys.exit(main())
