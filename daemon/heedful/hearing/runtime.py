"""onnxruntime sessions for the hearing models."""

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
