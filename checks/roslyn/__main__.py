"""Compares the frontend's loops and call targets with Roslyn's: python -m checks.roslyn [FOLDER].

Both read the folder's .cs files as one program with no symbol defined, since Roslyn is given no
projects. A call is resolved if the facts lead to a body. It is wrong if they lead to one that
Roslyn says it cannot run. With no folder, the sample beside this file must agree in full.
"""

import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from checks.product import tool
from checks.runtime import Sdk

HERE = Path(__file__).parent
MIN_LISTED = 0.99
MIN_RESOLVED = 0.9
MAX_WRONG = 0.001


@dataclass
class Listing:
    loops: set[str] = field(default_factory=set)
    # By the call's end and the method's name, since a getter can end where a call does.
    calls: dict[tuple[str, str], set[str]] = field(default_factory=dict)

    @staticmethod
    def parse(text: str) -> "Listing":
        listing = Listing()
        for kind, place, *rest in (line.split("\t") for line in text.splitlines()):
            if kind == "loop":
                listing.loops.add(place)
            else:
                listing.calls.setdefault((place, rest[0]), set()).update(filter(None, rest[1:]))
        return listing


def copy_sources(corpus: Path, folder: Path) -> None:
    for path in corpus.rglob("*.cs"):
        relative = path.relative_to(corpus)
        # A hidden folder can hold second copies of types, which Roslyn would not bind.
        if path.is_file() and not any(part.startswith(".") for part in relative.parts):
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / relative)


def by_roslyn(sources: Path, folder: Path) -> Listing:
    sdk = Sdk()
    program = folder / "listing.dll"
    names = ["Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"]
    libraries = [shutil.copy(sdk.compiler.with_name(name), folder) for name in names]
    sdk.compile(program, HERE / "Listing.cs", *(f"-r:{library}" for library in libraries))
    return Listing.parse(sdk.start(program, sources, sdk.references))


def by_product(sources: Path) -> Listing:
    command = [tool("examples/call_targets"), Path(".")]
    return Listing.parse(subprocess.check_output(command, cwd=sources, text=True))


def main() -> int:
    corpus = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "sample"
    with TemporaryDirectory() as scratch:
        sources = Path(scratch, "sources")
        copy_sources(corpus, sources)
        expected, found = by_roslyn(sources, Path(scratch)), by_product(sources)
    if not expected.loops or not expected.calls:
        raise SystemExit(f"{corpus} has no first-party call in a loop")

    unlisted = sorted(expected.loops - found.loops)
    unresolved = sorted(call for call in expected.calls if not found.calls.get(call))
    wrong = sorted(call for call, can in expected.calls.items() if found.calls.get(call, can) - can)
    for place in unlisted:
        print(f"not listed: {place}")
    for place, name in unresolved:
        print(f"not resolved: {place} {name}")
    for call in wrong:
        print(
            f"wrong: {call[0]} {call[1]} leads to {min(found.calls[call] - expected.calls[call])}"
        )

    n_loops, n_calls = len(expected.loops), len(expected.calls)
    n_listed, n_resolved = n_loops - len(unlisted), n_calls - len(unresolved)
    print(f"{n_listed} of {n_loops} lines with loops listed")
    print(
        f"{n_resolved} of {n_calls} calls resolved ({n_resolved / n_calls:.1%}), {len(wrong)} wrong"
    )
    if len(sys.argv) == 1:
        return int(bool(unlisted or unresolved or wrong))
    is_enough = n_listed >= MIN_LISTED * n_loops and n_resolved >= MIN_RESOLVED * n_calls
    return int(not is_enough or len(wrong) >= MAX_WRONG * n_resolved)


if __name__ == "__main__":
    sys.exit(main())
