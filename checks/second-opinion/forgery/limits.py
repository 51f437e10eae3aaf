"""Pads a certificate's stem until it is just at a limit of the replay, or just over it."""

from collections.abc import Callable, Iterator
from copy import deepcopy

from checker.cddl import Data
from checker.machine import MAX_FRAMES
from checker.opening import MAX_STRING
from checker.replay import replay, run_stem
from checker.state import MAX_CELLS, MAX_STEPS

from .grafts import block, cite, method
from .repair import keep_most, rewrite_steps, seal

_TEXT = "pad.Text"
_N_TEXTS = MAX_CELLS // MAX_STRING + 1


def at_limits(certificate: Data) -> Iterator[tuple[str, bytes]]:
    for pad, room in (
        (_pad_steps, _steps_room),
        (_pad_cells, _cells_room),
        (_pad_frames, _frames_room),
    ):
        amount = room(_padded(certificate, pad, 0)["body"])
        for excess in (0, 1):
            yield f"{pad.__name__[5:]}+{excess}", seal(_padded(certificate, pad, amount + excess))


def _steps_room(body: Data) -> int:
    return replay(body).machine.state.steps_left


def _cells_room(body: Data) -> int:
    return MAX_CELLS - run_stem(body, MAX_STEPS).state.n_cells


def _frames_room(body: Data) -> int:
    return MAX_FRAMES - replay(body).machine.most_frames


def _padded(certificate: Data, pad: Callable[[Data, int], None], amount: int) -> Data:
    padded = deepcopy(certificate)
    body = padded["body"]
    pad(body, amount)
    # More steps renumber no object, so a short run is enough to write their claims.
    model = _padded(certificate, pad, 0)["body"] if pad is _pad_steps and amount else None
    if model is None:
        keep_most(body, MAX_STEPS)
        rewrite_steps(body, MAX_STEPS)
    else:
        body["witness"], body["steps"] = model["witness"], model["steps"]
    return padded


def _wrap_entry(body: Data, before: Callable[[int], list[Data]]) -> None:
    """Makes a new entry, which runs some blocks with a spare local and then calls the old one."""
    witness, methods = body["witness"], body["facts"]["methods"]
    n_arguments = len(witness["arguments"])
    call = {"call": [None, witness["entry"], [{"local": n} for n in range(n_arguments)]]}
    blocks = [*before(n_arguments), block([call], "halt")]
    witness["entry"] = f"pad.Entry{len(methods)}"
    types = ["any"] * n_arguments + [{"int": "i32"}, "any"]
    cite(methods, method(witness["entry"], n_arguments, types, blocks))


def _pad_steps(body: Data, n_steps: int) -> None:
    def count_down(counter: int) -> list[Data]:
        n_turns, n_extra = divmod(n_steps, 2)
        start = {"move": [counter, {"int": n_turns}]}
        decrement = {"binary": [counter, "sub", {"local": counter}, {"int": 1}]}
        return [
            block([start] * (1 + n_extra), {"jump": 1}),
            block([decrement], {"branch": [[{"local": counter}, "lt", {"int": 0}], 2, 1]}),
        ]

    _wrap_entry(body, count_down)


def _pad_cells(body: Data, n_cells: int) -> None:
    unit = {"name": _TEXT, "supertypes": [], "concrete": True, "immutable": True}
    cite(body["facts"]["classes"], unit)
    texts = ["x" * ((n_cells + index) // _N_TEXTS) for index in range(_N_TEXTS)]
    _wrap_entry(
        body,
        lambda spare: [block([{"new_text": [spare + 1, _TEXT, t]} for t in texts], {"jump": 1})],
    )


def _pad_frames(body: Data, n_frames: int) -> None:
    for _ in range(n_frames):
        _wrap_entry(body, lambda _: [])
