"""Holds the SARIF to GitHub's requirements and, if SARIF_SCHEMA names it, to the OASIS schema."""

import json
import os
import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jsonschema

from checks.product import REPOSITORY, copy_examples, tool

SCHEMA = os.environ.get("SARIF_SCHEMA")
SUPPRESSED = "class Quiet { int Size => Size; } // prg-ignore: on purpose"


def logs() -> Iterator[Any]:
    """Runs that, between them, fill in everything that a log can hold."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        copy_examples(folder)
        (folder / "examples/größe 1%.cs").write_text(SUPPRESSED)
        (folder / "examples/Broken.cs").write_text("class B { void M() { while (true) = ; } }")
        (folder / "empty.json").write_text('{"ownir_version": 0, "module": "App"}')
        runs = [
            ["examples/Download.cs", "--write-baseline", "baseline.json"],
            ["examples", "--baseline", "baseline.json", "--require-progress", "*"],
            [str(REPOSITORY / "tests/cases")],
            [str(REPOSITORY / "fuzz/seeds/ownir/loops.json")],
            ["empty.json"],
        ]
        for arguments in runs:
            command = [str(tool("prg-prove")), *arguments, "--format", "sarif"]
            done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
            yield json.loads(done.stdout)


class Sarif(unittest.TestCase):
    logs = tuple(logs())

    @unittest.skipUnless(SCHEMA, "SARIF_SCHEMA is not set")
    def test_the_schema(self) -> None:
        schema = json.loads(Path(str(SCHEMA)).read_text(encoding="utf-8"))
        for log in self.logs:
            jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())

    def test_every_rule_has_its_texts_within_the_limits(self) -> None:
        for rule in self.logs[0]["runs"][0]["tool"]["driver"]["rules"]:
            self.assertIn(len(rule["name"]), range(1, 256))
            self.assertIn(len(rule["shortDescription"]["text"]), range(1, 1025))
            self.assertIn(len(rule["fullDescription"]["text"]), range(1, 1025))
            self.assertIn("## Example", rule["help"]["text"])

    def test_every_result_is_complete(self) -> None:
        seen = set()
        for [run] in (log["runs"] for log in self.logs):
            rules = run["tool"]["driver"]["rules"]
            for result in run["results"]:
                seen.add(result["ruleId"])
                self.assertEqual(rules[result["ruleIndex"]]["id"], result["ruleId"])
                self.assertTrue(result["partialFingerprints"]["primaryLocationLineHash"])
                related = result.get("relatedLocations", [])
                self.assertLessEqual(len(related), 100)
                for location in result["locations"] + related:
                    self.check_location(location["physicalLocation"])
        self.assertEqual(seen, {"PRG001", "PRG002", "PRG003"})

    def check_location(self, location: Any) -> None:
        self.assertRegex(location["artifactLocation"]["uri"], r"\A([\w./~-]|%[0-9A-F]{2})+\Z")
        region = location["region"]
        start = (region["startLine"], region["startColumn"])
        self.assertGreaterEqual(min(start), 1)
        self.assertLessEqual(start, (region["endLine"], region["endColumn"]))


unittest.main()
