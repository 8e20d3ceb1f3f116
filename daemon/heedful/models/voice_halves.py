"""Cuts a Piper voice in two: phonemes to frames, and frames to sound.

The first half also gives each phoneme's length, which word times need. The second takes nearly all the
memory, about 30 MB for each second of speech, and on its own can be run a stretch at a time.
"""

from pathlib import Path

import onnxruntime


def half_paths(voice: Path) -> tuple[Path, Path]:
    return voice.with_suffix(".frames.onnx"), voice.with_suffix(".sound.onnx")


def halves(voice: Path) -> tuple[bytes, bytes]:
    import onnx  # not at the top: with a fetched voice, the daemon needs neither it nor its memory

    model = onnx.load(voice)
    graph = model.graph
    frames = next((node.input[0] for node in graph.node if node.op_type == "ConvTranspose"), None)
    lengths = [node.output[0] for node in graph.node if node.op_type == "Ceil"]
    if frames is None or len(lengths) != 1:
        raise ValueError("it is not a Piper voice")

    def tensors(names: list[str]) -> list[onnx.ValueInfoProto]:
        return [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names]

    def part(inputs: list[onnx.ValueInfoProto], outputs: list[str]) -> bytes:
        given, needed, nodes = {tensor.name for tensor in inputs}, set(outputs), []
        for node in reversed(graph.node):
            if any(name in needed and name not in given for name in node.output):
                nodes.append(node)
                needed.update(node.input)
        weights = [weight for weight in graph.initializer if weight.name in needed]
        half = onnx.helper.make_graph(nodes[::-1], graph.name, inputs, tensors(outputs), weights)
        versions = {"opset_imports": model.opset_import, "ir_version": model.ir_version}
        return bytes(onnx.helper.make_model(half, **versions).SerializeToString())

    return part(list(graph.input), [frames, *lengths]), part(tensors([frames]), [graph.output[0].name])


def save_halves(voice: Path) -> None:
    """Also folds the graphs' constants, which is most of the time that loading a voice takes."""
    for half, path in zip(halves(voice), half_paths(voice), strict=True):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Higher levels would tie the file to this CPU.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(path)
        onnxruntime.InferenceSession(half, options, providers=["CPUExecutionProvider"])


def show_lengths(voice: Path) -> None:
    """Kokoro stays whole, but is made to give each phoneme's length too."""
    import onnx

    model = onnx.load(voice)
    (rounded,) = (node.output[0] for node in model.graph.node if node.op_type == "Round")
    (lengths,) = (node.output[0] for node in model.graph.node if rounded in node.input)
    model.graph.output.append(onnx.helper.make_tensor_value_info(lengths, onnx.TensorProto.FLOAT, None))
    onnx.save(model, voice)
