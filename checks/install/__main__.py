"""Installs both binaries by each route, and runs the main job outside the checkout."""

import hashlib
import json
import os
import subprocess
import tarfile
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from checks.product import REPOSITORY, copy_examples

# The routes share one build folder, so that each dependency compiles once.
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")).resolve()


def output(*command: str | Path, folder: Path) -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


class Install(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory()))

    def run_main_job(self, binaries: Path, folder: Path) -> None:
        arguments = ["examples", "--exit-zero", "--format", "json"]
        report = json.loads(output(binaries / "prg-prove", *arguments, folder=folder))
        self.assertEqual([finding["rule"] for finding in report["findings"]], ["PRG001"] * 3)
        output(binaries / "prg-verify", "gate", "prg-out", "--source", ".", folder=folder)

    def commit_working_tree(self) -> str:
        """Gives the URL of a new repository that holds the tree as it is now."""
        copy = self.folder / "copy.git"
        output("git", "init", "--quiet", "--bare", copy, folder=self.folder)
        git = ["git", f"--git-dir={copy}", f"--work-tree={REPOSITORY}"]
        git += ["-c", "user.name=check", "-c", "user.email=check@example.invalid"]
        output(*git, "add", "--all", folder=REPOSITORY)
        output(*git, "commit", "--quiet", "--no-gpg-sign", "--message=Check", folder=REPOSITORY)
        return copy.as_uri()

    def test_cargo_install(self) -> None:
        install = ["cargo", "install", "--locked", "--git", self.commit_working_tree()]
        install += [f"--root={self.folder}", f"--target-dir={TARGET}", "--message-format=json"]

        lines = output(*install, "prg-verifier", folder=self.folder).splitlines()
        built = {json.loads(line).get("target", {}).get("name") for line in lines}
        self.assertIn("prg_schema", built)
        self.assertEqual(built & {"tree_sitter", "prg_frontend", "prg_producer"}, set())

        output(*install, "prg-producer", folder=self.folder)
        copy_examples(self.folder)
        self.run_main_job(self.folder / "bin", self.folder)

    def test_release_archive(self) -> None:
        archive = Path(output(REPOSITORY / "scripts/release", "dist", folder=self.folder).strip())
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        self.assertEqual(Path(f"{archive}.sha256").read_text().split(), [digest, archive.name])

        with tarfile.open(archive) as files:
            files.extractall(self.folder, filter="data")
        unpacked = self.folder / archive.name.removesuffix(".tar.gz")
        self.run_main_job(unpacked / "bin", unpacked)


unittest.main()
