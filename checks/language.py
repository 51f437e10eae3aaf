"""Checks that the programs which test lowering give on .NET what they say they give."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from checks.runtime import Job, Runtime

PROGRAMS = Path(__file__).parent.parent / "frontend/tests/lowering/programs"


def main() -> int:
    with TemporaryDirectory() as folder:
        runtime = Runtime(sorted(PROGRAMS.glob("*.cs")), Path(folder))
        lines = runtime.run([Job("GivesAttribute", "CountWrong", [])])
    print("\n".join(lines))
    return 0 if lines == ["returns 0"] else 1


if __name__ == "__main__":
    sys.exit(main())
