"""Removing the layers of a network that serve only outputs which we do not read."""

import flatbuffers
from ai_edge_litert import schema_py_generated as schema


def keep_outputs(model_file: bytes, count: int) -> bytes:
    """The same `.tflite` model with only its first `count` outputs."""
    model = schema.ModelT.InitFromPackedBuf(model_file, 0)
    (graph,) = model.subgraphs
    graph.outputs = graph.outputs[:count]
    needed, kept = set(graph.outputs), []
    for operator in reversed(graph.operators):
        if needed.intersection(operator.outputs):
            needed.update(operator.inputs)
            kept.append(operator)
    graph.operators = kept[::-1]
    model.signatureDefs = None
    builder = flatbuffers.Builder(len(model_file))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
