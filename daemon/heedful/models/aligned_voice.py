"""A Piper voice that also gives each phoneme's length, which word times need."""

from pathlib import Path

import onnxruntime


def aligned_path(voice: Path) -> Path:
    return voice.with_suffix(".aligned.onnx")


def aligned_bytes(voice: Path) -> bytes:
    # Imported here because the daemon does not need them, or their memory, for a fetched voice.
    import onnx
    from piper.patch_voice_with_alignment import add_alignment_output

    model = onnx.load(voice)
    if len(model.graph.output) == 1:
        add_alignment_output(model)
    return bytes(model.SerializeToString())


def save_aligned(voice: Path) -> None:
    """Also folds the graph's constants, which is most of the time that loading a voice takes."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Higher levels would tie the file to this CPU.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(aligned_path(voice))
    onnxruntime.InferenceSession(aligned_bytes(voice), options, providers=["CPUExecutionProvider"])
