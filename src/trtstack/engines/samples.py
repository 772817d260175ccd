"""What an engine is run on: the user's real inputs from .npz files, or else seeded noise."""

import hashlib
import logging
import math
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trtstack.engines.onnx_file import BadModel, Input, OnnxFile
from trtstack.engines.sample_files import list_files
from trtstack.engines.shapes import is_within
from trtstack.jobs.runner.tensors import DTYPES
from trtstack.manifest.engine_values import Profile, spell_shape

log = logging.getLogger(__name__)

Arrays = dict[str, NDArray[Any]]
MOST_BYTES = 2 << 30
_UNNAMED = "arr_0"  # What numpy.savez calls an array that is given no name.


@dataclass(frozen=True)
class Sample:
    """What one run of the engine gets."""

    feed: Arrays
    expected: Arrays = field(default_factory=dict)
    """The outputs that the user gave with it."""


def seeded_bytes(seed: str, *shape: int) -> NDArray[np.uint8]:
    """Noise from a hash, which unlike numpy's generators is the same in every release."""
    data = hashlib.shake_128(seed.encode()).digest(math.prod(shape))
    return np.frombuffer(data, np.uint8).reshape(shape)


def make_noise(model: OnnxFile, profile: Profile) -> Sample:
    """One seeded sample: floats from 0 to 1, bytes, and otherwise 0 or 1, which index safely."""
    feed: Arrays = {}
    for tensor in model.inputs:
        shape = profile[tensor.name][1] if tensor.dynamic else [n or 1 for n in tensor.shape]
        noise = seeded_bytes(tensor.name, *shape)
        if tensor.name in profile and not tensor.dynamic:
            values = np.reshape(profile[tensor.name][1], shape)
        elif tensor.dtype.startswith("float"):
            values = noise.astype(tensor.dtype) / 256
        else:
            values = noise & (255 if tensor.dtype == "uint8" else 1)
        feed[tensor.name] = np.asarray(values, tensor.dtype)
    return Sample(feed)


def can_feed(model: OnnxFile) -> bool:
    return all(tensor.dtype in DTYPES for tensor in model.inputs)


def fits(model: OnnxFile, feed: Arrays, profile: Profile) -> bool:
    return all(_fits(tensor, feed[tensor.name], profile) for tensor in model.inputs)


def _fits(tensor: Input, array: NDArray[Any], profile: Profile) -> bool:
    if not tensor.fits(array.shape):
        return False
    three = profile.get(tensor.name)
    return not three or is_within(array.shape if tensor.dynamic else array.flat, three)


def read_samples(
    place: Path, model: OnnxFile, profiles: Sequence[Profile], shared: bool = False
) -> list[Sample]:
    """Read a file, or a folder of them. If `shared`, what is for other models is passed over."""
    wanted, room, samples = [tensor.name for tensor in model.inputs], MOST_BYTES, []
    unused: set[str] = set()
    for path in list_files(place):
        try:
            arrays = _load(path, room)
            if list(arrays) == [_UNNAMED] and len(wanted) == 1:
                arrays = {wanted[0]: arrays[_UNNAMED]}
            if shared and not arrays.keys() & wanted:
                continue
            room -= sum(array.nbytes for array in arrays.values())
            unused |= arrays.keys() - {*wanted, *model.outputs}
            samples += _split(_name_arrays(arrays, model), model, profiles)
        except BadModel as error:
            raise BadModel(f"the inputs {path}: {error}") from None
    if not samples:
        raise BadModel(f"the inputs {place} hold no sample for {', '.join(wanted)}")
    if unused and not shared:
        said = "%s: the model has no input or output named %s. Its outputs are %s"
        log.warning(said, place, ", ".join(sorted(unused)), ", ".join(model.outputs))
    return samples


def _load(path: Path, room: int) -> Arrays:
    try:
        with path.open("rb") as stream:
            if stream.peek().startswith(b"version https://git-lfs"):
                raise BadModel("this is a Git LFS pointer; run `git lfs pull`")
            if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > room:
                raise BadModel(f"samples may take {MOST_BYTES >> 30} GiB in all")
            with np.lib.npyio.NpzFile(stream) as file:
                arrays = {name: file[name] for name in file.files}
    except OSError as error:
        raise BadModel(str(error.strerror or error)) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError):
        how = "write one with numpy.savez(FILE, NAME=array)"
        raise BadModel(f"this is not an .npz file, or it was cut short; {how}") from None
    except ValueError as error:
        raise BadModel(f"only plain arrays of numbers can be read ({error})") from None
    return {name: array for name, array in arrays.items() if isinstance(array, np.ndarray)}


def _name_arrays(arrays: Arrays, model: OnnxFile) -> Sample:
    if lacking := [tensor.name for tensor in model.inputs if tensor.name not in arrays]:
        held = ", ".join(arrays) or "nothing"
        raise BadModel(f"there is no array for {', '.join(lacking)}; the file holds {held}")
    expected = {name: arrays[name] for name in model.outputs if name in arrays}
    feed = {tensor.name: arrays[tensor.name] for tensor in model.inputs}
    for name, array in (feed | expected).items():
        if array.dtype.kind not in "biuf":
            raise BadModel(f"{name} holds {array.dtype.name}, and not numbers")
    return Sample({one.name: _cast(feed[one.name], one) for one in model.inputs}, expected)


def _cast(array: NDArray[Any], tensor: Input) -> NDArray[Any]:
    """Give an array the input's type. Floats may be rounded, and no other value may change."""
    with np.errstate(all="ignore"):
        cast = array.astype(tensor.dtype)
    rounds = array.dtype.kind == cast.dtype.kind == "f"
    if not np.array_equal(*((np.isfinite(cast), np.isfinite(array)) if rounds else (cast, array))):
        raise BadModel(f"{tensor.name} has values that the input's type, {tensor.dtype}, lacks")
    return cast


def _split(whole: Sample, model: OnnxFile, profiles: Sequence[Profile]) -> list[Sample]:
    """Cut a file's arrays into runs that the engine takes."""

    def is_taken(sample: Sample) -> bool:
        return any(fits(model, sample.feed, profile) for profile in profiles)

    for runs in _list_cuts(whole, model, profiles):
        if runs and all(map(is_taken, runs)):
            return runs
    faults = [
        f"{tensor.name} is {_spell_array(tensor, whole.feed[tensor.name])}, and the engine takes "
        + " or ".join(dict.fromkeys(_spell_range(tensor, profile) for profile in profiles))
        for tensor in model.inputs
        if not all(_fits(tensor, whole.feed[tensor.name], profile) for profile in profiles)
    ]
    raise BadModel("; ".join(faults))


def _list_cuts(
    whole: Sample, model: OnnxFile, profiles: Sequence[Profile]
) -> Iterator[list[Sample]]:
    """The ways to read the arrays: one run, a stack of runs, rows of a batch, or a single row."""
    yield [whole]
    feed = whole.feed
    cut = [one for one in model.inputs if one.dynamic or not one.fits(feed[one.name].shape)]
    names = {tensor.name for tensor in cut}

    def select(index: Any) -> Sample:
        return Sample(
            {name: array[index, ...] if name in names else array for name, array in feed.items()},
            {name: array[index, ...] for name, array in whole.expected.items()},
        )

    extra = {feed[tensor.name].ndim - len(tensor.shape) for tensor in cut}
    lengths = {array.shape[:1] for name, array in feed.items() if name in names}
    if extra == {-1}:
        yield [select(None)]
    if extra not in ({0}, {1}) or len(lengths) != 1 or () in lengths:
        return
    ((count,),) = lengths
    for name, array in whole.expected.items():
        if array.shape[:1] != (count,):
            shape = spell_shape(array.shape) or "one number"
            raise BadModel(f"there are {count} samples, and the output {name} is {shape}")
    if extra == {1}:
        yield [*map(select, range(count))]
        return
    for profile in profiles:
        largest = (profile[one.name][2][0] if one.dynamic else one.shape[0] or 1 for one in cut)
        if size := min(count, *largest):  # The last batch overlaps, so that it is as large.
            starts = (min(start, count - size) for start in range(0, count, size))
            yield [select(slice(start, start + size)) for start in starts]


def _spell_array(tensor: Input, array: NDArray[Any]) -> str:
    holds_a_shape = tensor.may_hold_a_shape and tensor.fits(array.shape)
    return spell_shape(tuple(array.flat) if holds_a_shape else array.shape) or "one number"


def _spell_range(tensor: Input, profile: Profile) -> str:
    if not (three := profile.get(tensor.name)):
        return tensor.spelled or "one number"
    return " to ".join(dict.fromkeys(map(spell_shape, three[::2])))
