"""Names threads for Linux, so that `top -H` and the speed benchmark can tell them apart."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

SOUND_CARD = "sound card"

_PRCTL = ctypes.CDLL(None).prctl
_SET_NAME, _GET_NAME = 15, 16
_NAME_BYTES = 16


@contextmanager
def named(name: str) -> Iterator[None]:
    """A thread that this one starts meanwhile inherits the name, and keeps it."""
    before = ctypes.create_string_buffer(_NAME_BYTES)
    _PRCTL(_GET_NAME, before)
    _PRCTL(_SET_NAME, name.encode())
    try:
        yield
    finally:
        _PRCTL(_SET_NAME, before)
