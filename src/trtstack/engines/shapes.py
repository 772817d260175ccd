"""Turns `shapes`, by the names of dimensions or of inputs, into a range for each input."""

import math
from collections.abc import Iterable, Mapping

from trtstack.engines.onnx_file import BadModel, Input, OnnxFile
from trtstack.manifest.engine_values import MOST_VALUES, Profile, Range, Shape, spell_shape


def usable_names(model: OnnxFile) -> set[str]:
    """The names under which `shapes` says something about this model."""
    inputs = [tensor for tensor in model.inputs if tensor.dynamic or tensor.may_hold_a_shape]
    return {name for tensor in inputs for name in (tensor.name, *tensor.dimensions) if name}


def choose_shapes(
    name: str, model: OnnxFile, given: Mapping[str, Range], by_flag: bool = True
) -> Profile:
    """Find each input's range. A key that names the model wins, and an input over a dimension.

    An input of fixed shape is in the result only with a range for its values.
    """
    prefix = f"{name}:"
    own = {**given, **{k.removeprefix(prefix): v for k, v in given.items() if k.startswith(prefix)}}
    chosen, lacking = {}, []
    for tensor in model.inputs:
        three = own.get(tensor.name)
        if not tensor.dynamic:
            if three and tensor.may_hold_a_shape and len(three[0]) == tensor.count:
                chosen[tensor.name] = three
            elif tensor.name in model.shape_inputs:
                lacking.append(tensor)
        elif three and all(map(tensor.fits, three)):
            chosen[tensor.name] = three
        elif three and tensor.name not in tensor.dimensions:
            raise BadModel(_explain_misfit(name, tensor, three, by_flag))
        elif three := _from_dimensions(tensor, own):
            chosen[tensor.name] = three
        else:
            lacking.append(tensor)
    # Whether TensorRT takes an input of fixed shape for a shape is its own to say.
    if any(tensor.dynamic for tensor in lacking):
        raise BadModel(_explain_lack(lacking, own, by_flag))
    return chosen


def _from_dimensions(tensor: Input, given: Profile) -> Range | None:
    columns: list[Shape] = []
    for size, name in zip(tensor.shape, tensor.named_shape, strict=True):
        if size is not None:
            columns.append((size,) * 3)
        elif name not in given:
            return None
        elif len(given[name][0]) != 1:
            raise BadModel(f"{name} is a dimension, so it takes three sizes, such as 1, 8 and 32")
        else:
            columns.append(tuple(shape[0] for shape in given[name]))
    smallest, usual, largest = zip(*columns, strict=True)
    if math.prod(largest) > MOST_VALUES:
        limit = f"an input holds up to {MOST_VALUES:,} values"
        raise BadModel(f"its input {tensor.name} is too large at {spell_shape(largest)}: {limit}")
    return smallest, usual, largest


def _explain_misfit(model: str, tensor: Input, three: Range, by_flag: bool) -> str:
    problem = f"does not fit its input {tensor.name}, which is {tensor.spelled}"
    if by_flag:
        alone = f"--shapes {model}:{tensor.name}=MIN,OPT,MAX"
        return f"--shapes {problem}; for this model alone, write {alone}"
    if len(three[0]) == 1 and tensor.fits(sizes := tuple(shape[0] for shape in three)):
        one_shape = f"for one shape, write {spell_shape(sizes)}"
        return f"`shapes` {problem}: three numbers are a min, an opt and a max; {one_shape}"
    return f"`shapes` {problem}"


def _explain_lack(lacking: list[Input], given: Profile, by_flag: bool) -> str:
    """Name every input that lacks a range, and the fewest keys that would give them all one."""
    states, keys = [], dict[str, None]()
    for tensor in lacking:
        if not tensor.dynamic:
            states.append(f"its input {tensor.name} holds a shape, so its values need a range")
        else:
            states.append(f"its input {tensor.name} is dynamic ({tensor.spelled})")
        open_ = [n for n, size in zip(tensor.named_shape, tensor.shape, strict=True) if not size]
        by_name = open_ and all(open_) and not (by_flag and len(lacking) == 1)
        keys |= dict.fromkeys([n for n in open_ if n not in given] if by_name else [tensor.name])
    if by_flag:
        fix = " ".join(f"--shapes {key}=MIN,OPT,MAX" for key in keys)
    else:
        fix = "`shapes: {" + ", ".join(f"{key}: [MIN, OPT, MAX]" for key in keys) + "}`"
    return f"{', and '.join(states)}; add {fix}"


def is_within(found: Iterable[int], three: Range) -> bool:
    """Whether a shape, or the values of a shape tensor, lie in a range."""
    sizes: Shape = tuple(found)
    return len(sizes) == len(three[0]) and all(
        low <= size <= high for low, size, high in zip(three[0], sizes, three[2], strict=True)
    )
