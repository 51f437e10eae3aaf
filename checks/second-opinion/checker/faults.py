"""Errors. A verifier may report any one of several faults, so this one gathers them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")


class Refusal(Exception):
    """The certificate is refused, and any of these errors is a right answer."""

    def __init__(self, *errors: str) -> None:
        super().__init__(*errors)
        self.errors = frozenset(errors)


def require(condition: bool, error: str) -> None:
    if not condition:
        raise Refusal(error)


def both(first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """Runs two parts of one operation, of which a verifier may check either one first."""
    try:
        done = first()
    except Refusal as refusal:
        try:
            second()
        except Refusal as other:
            refusal.errors |= other.errors
        raise
    return done, second()


class Faults:
    """The faults found by checks that the specification puts in no order."""

    def __init__(self) -> None:
        self.errors: set[str] = set()

    def expect(self, condition: bool, error: str) -> None:
        if not condition:
            self.errors.add(error)

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.errors |= refusal.errors

    def settle(self) -> None:
        if self.errors:
            raise Refusal(*self.errors)
