"""Changes the precision in which a model computes. Its inputs and outputs keep their types.

A converted node writes to a new name. Whatever still wants the old name, be it an output, a
subgraph or a node that was kept, gets it through a Cast.
"""

import copy
import fnmatch
import graphlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

from trtstack.engines import onnx_file
from trtstack.engines.onnx_file import BadModel, node_name
from trtstack.manifest.engine_values import Precision

DECODE = "@decode"
_TYPES: dict[Precision, int] = {
    "fp32": TensorProto.FLOAT,
    "fp16": TensorProto.FLOAT16,
    "bf16": TensorProto.BFLOAT16,
}
_FLOATS = {kind: precision for precision, kind in _TYPES.items()}
_HEAVY = ("Conv", "ConvTranspose", "Gemm", "MatMul", "Einsum")
_UNCHANGED = ("Constant", "QuantizeLinear", "DequantizeLinear", "If", "Loop", "Scan")
_INLINE_LIMIT = 1 << 30  # One ONNX file holds 2 GiB, and widening doubles the weights.


def matching_nodes(graph: onnx.GraphProto, pattern: str) -> list[str]:
    """The nodes that a glob names, or for DECODE, all with no convolution or product after them."""
    if pattern != DECODE:
        names = map(node_name, graph.node)
        return [name for name in names if name == pattern or fnmatch.fnmatchcase(name, pattern)]
    before_heavy: set[str] = set()
    tail = []
    for node in reversed(_sort_nodes(graph)):
        if node.op_type in _HEAVY or before_heavy.intersection(node.output):
            before_heavy.update(node.input)
        else:
            tail.append(node_name(node))
    return tail[::-1]


def convert(source: Path, to: Path, precision: Precision, keep_fp32: Collection[str] = ()) -> None:
    """Write the model at `source` to `to`, in that precision but for the named nodes."""
    model = onnx_file.load(source)
    nodes = copy.deepcopy(_sort_nodes(model.graph))
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    try:
        model = onnx.shape_inference.infer_shapes(model)
        onnx.load_external_data_for_model(model, str(source.parent))
        _Conversion(model).run(_TYPES[precision], set(keep_fp32))
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError) as error:
        raise BadModel(f"its precision cannot be changed: {error}") from None
    model.ir_version = max(model.ir_version, 4)  # Before it, weights had to be inputs too.
    large = sum(len(tensor.raw_data) for tensor in model.graph.initializer) > _INLINE_LIMIT
    to.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, to, save_as_external_data=large, location=f"{to.stem}.weights")


def _reads(node: NodeProto) -> Iterator[str]:
    """A node's inputs, and those of the nodes in its subgraphs."""
    yield from node.input
    for attribute in node.attribute:
        for graph in [attribute.g] if attribute.HasField("g") else attribute.graphs:
            yield from (value.name for value in graph.output)
            yield from (name for inner in graph.node for name in _reads(inner))


def _sort_nodes(graph: onnx.GraphProto) -> list[NodeProto]:
    """Put each node after those that it reads, as ONNX demands and not all exporters do."""
    makers = {name: i for i, node in enumerate(graph.node) for name in node.output if name}
    needs = {
        i: [makers[n] for n in _reads(node) if n in makers] for i, node in enumerate(graph.node)
    }
    if all(maker < index for index in needs for maker in needs[index]):
        return list(graph.node)
    try:
        return [graph.node[index] for index in graphlib.TopologicalSorter(needs).static_order()]
    except graphlib.CycleError:
        raise BadModel("its nodes form a cycle") from None


class _Conversion:
    def __init__(self, model: onnx.ModelProto) -> None:
        self.graph = graph = model.graph
        standard = (o.version for o in model.opset_import if o.domain in ("", "ai.onnx"))
        self.opset = next(standard, 1)
        self.constants = {tensor.name: tensor for tensor in graph.initializer}
        self.varying = {value.name for value in graph.input} - set(self.constants)
        """What is computed from the inputs' values. Arithmetic on shapes would overflow fp16."""
        for node in graph.node:
            if node.op_type == "Constant" and node.attribute[0].HasField("t"):
                self.constants[node.output[0]] = node.attribute[0].t
        values = [*graph.input, *graph.value_info, *graph.output]
        self.types = {value.name: value.type.tensor_type.elem_type for value in values}
        self.types |= {name: tensor.data_type for name, tensor in self.constants.items()}
        self.forms: dict[str, dict[int, str]] = {}
        """For each tensor, its name in each type that it has so far, the most exact first."""
        self.nodes: list[NodeProto] = []

    def run(self, wanted: int, keep_fp32: set[str]) -> None:
        for original in self.graph.node:
            node = NodeProto()
            node.CopyFrom(original)
            varies = any(name in self.varying for name in _reads(node))
            if varies and node.op_type not in ("Shape", "Size"):
                self.varying.update(node.output)
            if wanted == TensorProto.FLOAT or node_name(node) in keep_fp32:
                self._retype(node, TensorProto.FLOAT)
            else:
                self._retype(node, wanted if varies else None)
            self.nodes.append(node)
        for value in self.graph.output:
            self._form(value.name, self.types[value.name])
        self._replace_nodes()

    def _retype(self, node: NodeProto, wanted: int | None) -> None:
        inputs, outputs = self._slots(node) if wanted else ([], [])
        for name in dict.fromkeys(list(_reads(node))[len(node.input) :]):
            self._form(name, self.types.get(name, 0))
        for slot, name in enumerate(node.input):
            kind = wanted if wanted and slot in inputs else self.types.get(name, 0)
            node.input[slot] = self._form(name, kind)
        for slot in outputs:
            if wanted and self.types[name := node.output[slot]] != wanted:
                node.output[slot] = f"{name}.{_FLOATS[wanted]}"
                self.forms[name] = {wanted: node.output[slot]}
                if node.op_type == "Cast":
                    next(a for a in node.attribute if a.name == "to").i = wanted

    def _slots(self, node: NodeProto) -> tuple[list[int], list[int]]:
        """The inputs and outputs whose type can change. A plugin's cannot."""
        known = not node.domain and onnx.defs.has(node.op_type, self.opset)
        if not known or node.op_type in _UNCHANGED:
            return [], []
        schema = onnx.defs.get_schema(node.op_type, self.opset)
        flexible = {
            constraint.type_param_str
            for constraint in schema.type_constraints
            if {"tensor(float)", "tensor(float16)"} <= set(constraint.allowed_type_strs)
        }

        def slots(
            names: Sequence[str], formal: Sequence[onnx.defs.OpSchema.FormalParameter]
        ) -> dict[int, str]:
            kinds = {
                i: formal[min(i, len(formal) - 1)].type_str for i, name in enumerate(names) if name
            }
            return {slot: kind for slot, kind in kinds.items() if kind in flexible}

        inputs, outputs = slots(node.input, schema.inputs), slots(node.output, schema.outputs)
        types = [self.types.get(node.input[slot]) for slot in inputs]
        if not all(types + [self.types.get(node.output[slot]) for slot in outputs]):
            return [], []
        inputs = {i: kind for i, kind in inputs.items() if self.types[node.input[i]] in _FLOATS}
        outputs = {i: kind for i, kind in outputs.items() if self.types[node.output[i]] in _FLOATS}
        if node.op_type == "Cast":
            return [*inputs], [*outputs] if inputs else []
        return [*inputs], [slot for slot, kind in outputs.items() if kind in inputs.values()]

    def _form(self, name: str, kind: int) -> str:
        """The name of this tensor in that type, made now if it is new."""
        forms = self.forms.setdefault(name, {self.types.get(name, 0): name})
        if kind not in forms:
            new = name if kind == self.types[name] else f"{name}.{_FLOATS[kind]}"
            if name in self.constants:
                dtype = helper.tensor_dtype_to_np_dtype(kind)
                values = numpy_helper.to_array(self.constants[name]).astype(np.float32)
                limit = float(ml_dtypes.finfo(dtype).max)
                values = np.where(np.isinf(values), values, values.clip(-limit, limit))
                self.graph.initializer.append(numpy_helper.from_array(values.astype(dtype), new))
            else:
                exact = next(iter(forms.values()))
                self.nodes.append(helper.make_node("Cast", [exact], [new], f"{new}.cast", to=kind))
            forms[kind] = new
        return forms[kind]

    def _replace_nodes(self) -> None:
        graph = self.graph
        used = {name for node in self.nodes for name in _reads(node)}
        used |= {value.name for value in graph.output}
        del graph.node[:], graph.value_info[:]
        graph.node.extend(n for n in self.nodes if n.op_type != "Constant" or n.output[0] in used)
        for index in reversed(range(len(graph.initializer))):
            if graph.initializer[index].name not in used:
                del graph.initializer[index]
        for index in reversed(range(len(graph.input))):
            if graph.input[index].name in self.constants:
                del graph.input[index]
