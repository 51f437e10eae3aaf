"""Finds the product's binaries and samples for the checks."""

import os
import shutil
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


def tool(name: str) -> Path:
    """The binary in the folder PRG_BIN, or else the one that `cargo build` made."""
    return Path(os.environ.get("PRG_BIN", REPOSITORY / "target/debug")).resolve() / name


def copy_examples(folder: Path) -> None:
    """Makes `examples/` in the folder. It has three findings."""
    shutil.copytree(REPOSITORY / "examples", folder / "examples")
