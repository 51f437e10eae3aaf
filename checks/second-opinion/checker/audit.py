"""SPEC.md's "Facts files": a certificate against the auditor's own facts and source files."""

import re
from pathlib import Path

import cbor2

from .cddl import Data
from .faults import Faults
from .opening import digest_of_bytes

_UTF16_ORDERS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


def audit(body: Data, facts_file: Path | None, folder: Path | None) -> None:
    faults = Faults()
    if facts_file is not None:
        _check_facts(body, cbor2.loads(facts_file.read_bytes()), folder is not None, faults)
    if folder is not None:
        digests = {file["path"]: file["digest"] for file in body["files"]}
        for source in body["sources"]:
            file = (folder / source["path"]).resolve()
            is_inside = ".." not in Path(source["path"]).parts and file.is_relative_to(folder)
            is_same = is_inside and file.is_file() and _digest(file) == digests.get(source["path"])
            faults.expect(is_same, "OtherSource")
    faults.settle()


def _check_facts(body: Data, known: Data, is_same_text: bool, faults: Faults) -> None:
    def source_of(holder: Data, method: Data) -> list[Data]:
        return [
            source if is_same_text else (source["path"], source["title"])
            for source in holder["sources"]
            if source["method"] == method["name"]
        ]

    for kind, units in body["facts"].items():
        faults.expect(all(unit in known[kind] for unit in units), "OtherFacts")
    for method in body["facts"]["methods"]:
        faults.expect(source_of(body, method) == source_of(known, method), "OtherFacts")


def _digest(file: Path) -> str:
    content = file.read_bytes()
    codec = _UTF16_ORDERS.get(content[:2], "latin-1")
    text = re.sub("\r\n?", "\n", content.decode(codec, "surrogatepass"))
    return digest_of_bytes(text.encode(codec, "surrogatepass"))
