"""Finds a model's normalisations, which fp16 cannot hold.

A sum of squares passes 65,504, and an epsilon such as 1e-12 becomes 0.
"""

from collections import defaultdict

from onnx import GraphProto, NodeProto

from trtstack.engines.onnx_file import node_name

_WHOLE = (
    *("BatchNormalization", "GroupNormalization", "InstanceNormalization", "LayerNormalization"),
    *("LpNormalization", "MeanVarianceNormalization", "RMSNormalization"),
)
_MEANS = ("ReduceMean", "ReduceSum")
_ROOTS = ("Sqrt", "Pow", "ReduceL2")
_ON_THE_WAY = (
    *("Add", "Cast", "Clip", "Div", "Expand", "Max", "Mul", "Pow", "Reciprocal", "Reshape"),
    *("Sqrt", "Unsqueeze"),
)
_LONGEST_WAY = 8


def find_normalisations(graph: GraphProto) -> list[str]:
    """Name each node that is a normalisation, or a part of one that an exporter has spelled out."""
    makers = {name: node for node in graph.node for name in node.output}
    constants = {tensor.name for tensor in graph.initializer}
    constants |= {name for name, node in makers.items() if node.op_type == "Constant"}
    readers = defaultdict(list)
    for node in graph.node:
        for name in dict.fromkeys(node.input):
            readers[name].append(node)

    def made_by(name: str, *kinds: str) -> list[NodeProto]:
        return [makers[name]] if name in makers and makers[name].op_type in kinds else []

    def follow(way: list[NodeProto]) -> list[NodeProto]:
        """Follow a sum of squares through its root, to the node that scales by it."""
        found: list[NodeProto] = []
        has_root = any(node.op_type in _ROOTS for node in way)
        for node in readers[way[-1].output[0]] if len(way) < _LONGEST_WAY else ():
            inverts = node.op_type == "Div" and node.input[0] in constants
            if has_root and node.op_type in ("Div", "Mul"):
                found += [*way, node, *(follow([*way, node]) if inverts else ())]
            elif node.op_type in _ON_THE_WAY:
                found += follow([*way, node])
        return found

    kept = [node for node in graph.node if node.op_type in _WHOLE]
    for node in graph.node:
        if node.op_type in ("ReduceL2", "ReduceSumSquare"):
            kept += follow([node])
        elif node.op_type in _MEANS:
            for square in made_by(node.input[0], "Pow", "Mul"):
                is_square = square.op_type == "Pow" or len(set(square.input)) == 1
                if is_square and (rest := follow([node])):
                    centring = made_by(square.input[0], "Sub")
                    means = [mean for sub in centring for mean in made_by(sub.input[1], *_MEANS)]
                    kept += [*means, *centring, square, *rest]
    return list(dict.fromkeys(map(node_name, kept)))
