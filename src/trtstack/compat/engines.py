"""What a release of TensorRT can do with an engine's options."""

from collections.abc import Sequence

from trtstack.compat.situation import sms
from trtstack.compat.tables import Fact, fact
from trtstack.compat.versions import below

SOURCE = (
    "the names in TensorRT's bindings of 8.5.2 and 8.6.1, the release notes of 8.0.1, "
    "and NVIDIA/TensorRT samples/common/sampleOptions.cpp"
)
_FIRST_RELEASE = {"int8": "8.0", "bf16": "9.0"}
_FIRST_BF16_SM = 80
_FLAGS_SINCE = {
    "version_compatible": "8.6",
    "exclude_lean_runtime": "8.6",
    "ampere_plus": "8.6",
}


def find_precision_fault(
    flavor: str, version: str, precision: str | None, archs: Sequence[int]
) -> str | None:
    """Say why this release, or one of these SMs, cannot do the precision."""
    first = _FIRST_RELEASE.get(precision or "")
    if flavor == "full" and first and below(version, first):
        return f"{precision} takes TensorRT {first} or later, and this is {version}"
    if precision == "bf16" and (old := [sm for sm in archs if sm < _FIRST_BF16_SM]):
        return f"bf16 takes a GPU of SM {_FIRST_BF16_SM} or later, and not {sms(old)}"
    return None


def find_flag_fault(flavor: str, version: str, flags: Sequence[str]) -> str | None:
    for flag in flags if flavor == "full" else ():
        if below(version, first := _FLAGS_SINCE.get(flag, "0")):
            return f"the flag {flag} takes TensorRT {first} or later, and this is {version}"
    return None


def named_sms(version: str) -> Fact:
    """The SMs that a release of TensorRT-RTX can build for."""
    return fact("tensorrt", "rtx_sm_named", version)


def choose_rtx_archs(version: str, archs: Sequence[int]) -> tuple[int, ...]:
    """The SMs to hand to TensorRT-RTX. None, for its default engine, unless it can name all."""
    return tuple(sorted(archs)) if set(archs) <= set(named_sms(version).value or ()) else ()


def explain_default_engine(version: str, archs: Sequence[int]) -> str | None:
    """Say why TensorRT-RTX builds its default engine, and not one for these SMs."""
    if not (unnamed := [sm for sm in archs if sm not in (named_sms(version).value or ())]):
        return None
    lack = ", which leaves out SM 75" if 75 in archs else ""
    return (
        f"TensorRT-RTX {version} cannot build for {sms(unnamed)}, "
        f"so it builds its default engine{lack}"
    )


def int8_needs_gpu(version: str) -> bool:
    """Whether this release of TensorRT-RTX builds quantised models only on a GPU."""
    return bool(fact("tensorrt", "rtx_int8_needs_gpu", version).value)


def find_convolution_fault(flavor: str, version: str) -> str | None:
    """Say why this release cannot build a convolution in int8."""
    if flavor != "rtx" or fact("tensorrt", "rtx_int8_convolutions", version).value is not False:
        return None
    return (
        f"TensorRT-RTX {version} cannot do a convolution in int8, with or without a GPU; "
        "use 1.7 or later, full TensorRT, or fp16"
    )
