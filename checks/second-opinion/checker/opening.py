"""SPEC.md's "Encoding", "Digests" and "Opening a certificate"."""

from io import BytesIO
from itertools import pairwise

import cbor2
from blake3 import blake3

from .cddl import Data, Named, conforms, variant
from .faults import Refusal, require
from .steps import PREMISES

MAX_BYTES = 2_097_152
MAX_ITEMS = 500_000
MAX_STRING = 4_096
MAX_NESTING = 32

_LOOSE = ("Malformed", "NotCanonical")
_BYTES, _TEXT, _TAG, _SIMPLE = 2, 3, 6, 7
_BIGNUM_TAGS = (0xC2, 0xC3)
_FALSE_TRUE_NULL = (0xF4, 0xF5, 0xF6)


def encode(data: Data) -> bytes:
    return cbor2.dumps(data, canonical=True)


def digest_of_bytes(content: bytes) -> str:
    return "blake3:" + blake3(content).hexdigest()


def digest_of(data: Data) -> str:
    return digest_of_bytes(encode(data))


def open_certificate(file: bytes) -> Data:
    """Returns the body."""
    require(len(file) <= MAX_BYTES, "LimitExceeded")
    is_within_limits, has_only_allowed_items = _scan(file)
    try:
        certificate = cbor2.load(BytesIO(file))
    except cbor2.CBORDecodeError:
        raise Refusal(*_LOOSE, *([] if is_within_limits else ["LimitExceeded"])) from None

    is_within_limits &= _nesting(certificate) <= MAX_NESTING
    errors = [
        *([] if is_within_limits else ["LimitExceeded"]),
        *_version_errors(certificate),
        *([] if all(map(_is_known_rule, _rules(certificate))) else ["UnknownRule"]),
    ]
    is_typed = has_only_allowed_items and conforms(certificate, Named("certificate"))
    if not (is_typed and encode(certificate) == file):
        raise Refusal(*errors, *_LOOSE)
    if errors:
        raise Refusal(errors[0])

    body = certificate["body"]
    require(certificate["digest"] == digest_of(body), "WrongDigest")
    require(body["facts_digest"] == digest_of(body["facts"]), "WrongDigest")
    _check_order(body)
    _check_side_table(body)
    return body


def _scan(file: bytes) -> tuple[bool, bool]:
    """Walks the items' heads: are they within the limits, and all of a kind that is allowed?"""
    offset = n_items = longest = previous = 0
    are_allowed = True
    while offset < len(file):
        first = file[offset]
        major, argument = divmod(first, 32)
        offset += 1
        if argument >= 28:
            are_allowed, argument = False, 0
        elif argument >= 24:
            width = 1 << (argument - 24)
            argument = int.from_bytes(file[offset : offset + width])
            offset += width
        if major in (_BYTES, _TEXT):
            longest = max(longest, argument)
            offset += argument
        if major == _BYTES:
            are_allowed &= previous in _BIGNUM_TAGS
        elif major in (_TAG, _SIMPLE):
            are_allowed &= first in _BIGNUM_TAGS + _FALSE_TRUE_NULL
        previous = first
        n_items += 1
    return n_items <= MAX_ITEMS and longest <= MAX_STRING, are_allowed


def _nesting(data: Data) -> int:
    if isinstance(data, dict):
        data = list(data.values())
    return 1 + max(map(_nesting, data), default=0) if isinstance(data, list) else 0


def _version_errors(certificate: Data) -> list[str]:
    match certificate:
        case {"schema": str(schema), "vocabulary": str(vocabulary)}:
            return [
                *([] if schema == "own/derivation/v1" else ["UnknownSchema"]),
                *([] if vocabulary == "own.progress/v1" else ["UnknownVocabulary"]),
            ]
    return ["Malformed"]


def _rules(certificate: Data) -> list[Data]:
    """The steps' rules, as far as a value whose type is not known yet has any."""
    match certificate:
        case {"body": {"steps": list(steps)}}:
            return [step.get("rule") if isinstance(step, dict) else None for step in steps]
    return []


def _is_known_rule(rule: Data) -> bool:
    return isinstance(rule, dict) and len(rule) == 1 and variant(rule)[0] in PREMISES


def _check_order(body: Data) -> None:
    for entries, key in (
        (body["facts"]["methods"], "name"),
        (body["facts"]["classes"], "name"),
        (body["sources"], "method"),
        (body["files"], "path"),
    ):
        names = [entry[key].encode() for entry in entries]
        require(all(a < b for a, b in pairwise(names)), "Unordered")


def _check_side_table(body: Data) -> None:
    n_loops = {method["name"]: len(method["loops"]) for method in body["facts"]["methods"]}
    for source in body["sources"]:
        require(n_loops.get(source["method"]) == len(source["loops"]), "BadSideTable")
    head = body["witness"]["head"]["method"]
    require(any(source["method"] == head for source in body["sources"]), "BadSideTable")
