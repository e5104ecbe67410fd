"""Bounds the work that one line or formula may cause, by counting it rather than by a clock."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_left = ContextVar("left", default=math.inf)


class _SpentError(Exception):
    """Nothing on its way up takes it for a reading that failed, and remembers that."""


@contextmanager
def bounded(work: int, refusal: Exception) -> Iterator[None]:
    """Raises `refusal` once this thread has spent that much. Only the outermost bound counts."""
    if _left.get() < math.inf:
        yield
        return
    before = _left.set(work)
    try:
        yield
    except _SpentError:
        raise refusal from None
    finally:
        _left.reset(before)


def spend(work: int) -> None:
    _left.set(left := _left.get() - work)
    if left < 0:
        raise _SpentError
