"""An offline smart speaker that you can interrupt like a person."""

import os

__version__ = "0.1.0"

# onnxruntime reports to its makers unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
