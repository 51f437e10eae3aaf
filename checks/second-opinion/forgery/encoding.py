"""Mutations that the opening must refuse: of the bytes, the encoding, the types and the names."""

from random import Random

import cbor2

from checker.cddl import Data, Named
from checker.opening import MAX_STRING, digest_of, encode

from .structure import parts

_MISFITS: list[Data] = [
    *(None, True, -1, 2**32, 2**64, 2**127, -(2**127) - 1, 1.0, cbor2.undefined),
    *("", "null", "x" * MAX_STRING, "x" * (MAX_STRING + 1), b"a", [], [0], {}, {"x": 0}, {0: 0}),
    cbor2.CBORTag(99, 0),
]


def damage_bytes(random: Random, file: bytes) -> bytes:
    at = random.randrange(len(file))
    return random.choice(
        [
            file[:at] + bytes([file[at] ^ (1 << random.randrange(8))]) + file[at + 1 :],
            file[:at] + random.randbytes(1) + file[at + 1 :],
            file[:at] + random.randbytes(1) + file[at:],
            file[:at] + file[at + 1 :],
            file[:at],
            file + random.randbytes(1),
        ]
    )


def _loosely(random: Random, data: Data) -> bytes:
    """Another encoding of the same value."""
    tight = encode(data)
    major, argument = divmod(tight[0], 32)
    forms = [b"\xd9\xd9\xf7" + tight]
    if argument < 24 and major < 6:
        forms.append(bytes([major * 32 + 24, argument]) + tight[1:])
    if argument < 24 and isinstance(data, list | dict):
        forms.append(bytes([major * 32 + 31]) + tight[1:] + b"\xff")
    if isinstance(data, str):
        forms.append(b"\x7f" + tight + b"\xff")
    if type(data) is int and data >= 0:
        forms.append(b"\xc2" + encode(data.to_bytes(17)))
    if isinstance(data, dict):
        forms.append(cbor2.dumps(dict(reversed(data.items()))))
        forms.append(bytes([tight[0] + 1]) + tight[1:] + encode(dict([data.copy().popitem()]))[1:])
    return random.choice(forms)


def loosen(random: Random, certificate: Data) -> bytes:
    root = [certificate]
    part = random.choice(list(parts(root, 0, Named("certificate"))))
    loose = _loosely(random, part.data)
    part.holder[part.key] = placeholder = b"placeholder"
    return encode(root[0]).replace(encode(placeholder), loose)


def break_type(random: Random, certificate: Data) -> bytes:
    body = certificate["body"]
    part = random.choice(list(parts(certificate, "body", Named("body")))[1:])
    data = part.data
    misfits = [random.choice(_MISFITS)]
    if isinstance(data, dict):
        dropped = random.choice(list(data))
        rest = {key: value for key, value in data.items() if key != dropped}
        misfits += [rest, rest | {"x": data[dropped]}, data | {"x": None}, list(data.values())]
    if isinstance(data, list):
        misfits += [data[:-1], [*data, None]]
    if isinstance(data, str):
        misfits += [{data: None}, data.encode(), data.upper()]
    part.holder[part.key] = random.choice(misfits)
    if part.key != "facts_digest":
        body["facts_digest"] = digest_of(body["facts"])
    certificate["digest"] = digest_of(body)
    return encode(certificate)


def rename(random: Random, certificate: Data) -> bytes:
    """Breaks one or two of the opening's checks, whose order decides the error."""
    body = certificate["body"]
    for holder, key, value in random.sample(
        [
            (certificate, "schema", "own/derivation/v2"),
            (certificate, "schema", 1),
            (certificate, "vocabulary", "own.progress/v2"),
            (certificate, "digest", digest_of(None)),
            (certificate, "body", None),
            (certificate, "x" * (MAX_STRING + 1), None),
            (body, "facts_digest", digest_of(None)),
            (body, "steps", [{"id": 0, "rule": {"PRG003.INTRO": {}}, "premises": []}]),
            (body, "files", [{"path": "a", "digest": ""}] * 2),
            (body, "sources", []),
        ],
        random.randint(1, 2),
    ):
        holder[key] = value
        if holder is body and certificate["digest"] != digest_of(None):
            certificate["digest"] = digest_of(body)
    return encode(certificate)
