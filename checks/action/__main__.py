"""Lints the GitHub Action and the workflow in the docs, and runs the action's script."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from checks.product import REPOSITORY, copy_examples, tool

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())
ACCEPTED = "bundle=prg-out\nsarif-file=prg-out/findings.sarif\n"


class Action(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        copy_examples(self.folder)

    def lint(self, workflow: str) -> None:
        (self.folder / ".git").mkdir()
        (self.folder / ".github/workflows").mkdir(parents=True)
        (self.folder / ".github/workflows/check.yml").write_text(workflow)
        shutil.copy(REPOSITORY / "action.yml", self.folder)
        subprocess.run(["actionlint"], cwd=self.folder, check=True)

    def run_action(self, inputs: dict[str, str]) -> tuple[int, list[str], str]:
        """Runs the last step as a runner would. Gives its code, its annotations and its outputs."""
        values = {name: spec.get("default", "") for name, spec in ACTION["inputs"].items()}
        values |= {"bin": str(tool("prg-prove").parent), **inputs}
        step = ACTION["runs"]["steps"][-1]
        outputs = self.folder / "outputs"
        outputs.write_text("")
        environment = {"GITHUB_ACTION_PATH": str(REPOSITORY), "GITHUB_OUTPUT": str(outputs)}
        for name, expression in step["env"].items():
            environment[name] = values[expression.split()[1].removeprefix("inputs.")]
        done = subprocess.run(
            ["bash", "-e", "-c", step["run"]],
            cwd=self.folder,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        annotations = re.findall(r"(?m)^::(\w+ file=[^,]+)", done.stdout)
        return done.returncode, annotations, outputs.read_text()

    def test_the_documented_workflow_fits_the_action(self) -> None:
        workflow = (REPOSITORY / "docs/ci.md").read_text().split("```yaml\n")[1].split("```")[0]
        workflow, count = re.subn(r"uses: OWNER/\S+", "uses: ./", workflow)
        self.assertEqual(count, 1)
        self.lint(workflow)

    def test_the_steps_are_valid(self) -> None:
        """actionlint reads the steps of workflows only, so they are made into one."""
        inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
        outputs = {name: spec["value"] for name, spec in ACTION["outputs"].items()}
        job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
        self.lint(yaml.dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"all": job}}))

    def test_findings_fail_the_step_and_keep_the_outputs(self) -> None:
        result = self.run_action({"exclude": "Download.cs\r\n\r\n  Node*.cs\n"})
        self.assertEqual(result, (1, ["error file=examples/JobRunner.cs"], ACCEPTED))

    def test_findings_may_be_warnings(self) -> None:
        result = self.run_action({"path": "examples/Download.cs", "fail-on-finding": "false"})
        self.assertEqual(result, (0, ["warning file=examples/Download.cs"], ACCEPTED))

    def test_a_failed_run_always_fails_and_has_no_outputs(self) -> None:
        for path in ["missing", "--version", "$(touch made)"]:
            result = self.run_action({"path": path, "fail-on-finding": "false"})
            self.assertEqual(result, (2, [], ""))
        self.assertFalse((self.folder / "made").exists())


unittest.main()
