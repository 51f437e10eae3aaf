"""Checks that the OwnIR JSON Schema and prg-prove accept and refuse the same documents."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from jsonschema import Draft202012Validator

from checks.product import REPOSITORY, tool

JUMP = '"op": "continue"'
# Each is an edit of the example, and whether the result is valid.
EDITS = [
    ("", "", True),
    ('"module"', '"functions": [{"op": "other"}], "module"', True),
    ('"line": 84', '"line": 84, "column": null, "added_later": 1', True),
    ('"reader.Length"', "10", True),
    ('"<"', '"!="', True),
    (JUMP, '"op": "advance", "measure": "n", "direction": "decrease"', True),
    (JUMP, '"op": "branch", "condition": "c", "else": [{"op": "throw"}]', True),
    (JUMP, '"op": "opaque", "column": 3', True),
    (JUMP, '"op": "goto"', False),
    (JUMP, '"op": "branch"', False),
    (JUMP, '"op": "break", "then": []', False),
    ('"args"', '"arguments"', False),
    ('"false": [', '"failure": [', False),
    ('"never"', '"seldom"', False),
    ('"<"', '"=="', False),
    ('"line": 84', '"line": 0', False),
    ('"line": 84', '"line": null', False),
    ('"ownir_version": 0', '"ownir_version": 1', False),
]


def main() -> int:
    schema = json.loads((REPOSITORY / "schema/ownir.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    example = (REPOSITORY / "examples/ownir/facts.json").read_text()
    n_failed = 0
    with TemporaryDirectory() as folder:
        for old, new, is_valid in EDITS:
            document = example.replace(old, new)
            Path(folder, "facts.json").write_text(document)
            command = [str(tool("prg-prove")), "facts.json", "--exit-zero"]
            code = subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode
            fits = Draft202012Validator(schema).is_valid(json.loads(document))
            if (fits, code) != (is_valid, 0 if is_valid else 2):
                print(f"with {new}: fits the schema: {fits}, exit code: {code}")
                n_failed += 1
    print(f"{len(EDITS) - n_failed} of {len(EDITS)} documents got the expected answer from both")
    return 1 if n_failed else 0


if __name__ == "__main__":
    sys.exit(main())
