"""Runs other people's code so that it can neither hold up nor end the daemon."""

import contextvars
import ctypes
import queue
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_MAX_STUCK = 3


class Hung(Exception):
    pass


def isolated(name: str, timeout_s: float, function: Callable[[], T]) -> T:
    thread_name = f"skill {name}"
    if sum(thread.name == thread_name for thread in threading.enumerate()) >= _MAX_STUCK:
        raise RuntimeError(f"the skill {name} is stuck; restart heedful to use it again")
    outcome: queue.SimpleQueue[tuple[T] | BaseException] = queue.SimpleQueue()

    def run() -> None:
        try:
            outcome.put((function(),))
        except BaseException as error:
            outcome.put(error)

    thread = threading.Thread(
        target=contextvars.copy_context().run, args=(run,), name=thread_name, daemon=True
    )
    thread.start()
    try:
        result = outcome.get(timeout=timeout_s)
    except queue.Empty:
        # This ends a busy loop at once, and a blocked call as soon as it returns.
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
        )
        raise Hung(f"the skill {name} took more than {timeout_s:g} s") from None
    thread.join()
    if isinstance(result, tuple):
        return result[0]
    raise result if isinstance(result, Exception) else RuntimeError(f"the skill {name} tried to exit")
