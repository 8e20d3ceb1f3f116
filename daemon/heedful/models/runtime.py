"""onnxruntime sessions for the small models, and the memory that models leave behind."""

import ctypes
from pathlib import Path
from typing import Any

from heedful.errors import HeedfulError


def open_session(path: Path) -> Any:
    """One thread, which sleeps between runs, and no arena, which would keep its largest size for good."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise HeedfulError(
            f"{path} cannot be loaded; run `heedful models fetch` to mend it ({error})"
        ) from error


def return_free_memory() -> None:
    """The C library keeps what has been freed until it is asked to hand that back."""
    ctypes.CDLL(None).malloc_trim(0)
