"""cuDNN against CUDA, SMs and the driver."""

from collections.abc import Iterator, Sequence
from typing import Any

from trtstack.compat.situation import PAGE, Problem, Situation, SmFault, in_archs, on_gpu
from trtstack.compat.tables import fact, table
from trtstack.compat.versions import below, major, within

_FIRST_BLACKWELL = 100


def _find_range(s: Situation) -> dict[str, Any] | None:
    """Find this cuDNN's row. For a partial version, that is the newest that fits CUDA."""
    if not s.cudnn:
        return None
    rows = [row for row in table("cudnn")["ranges"] if within(s.cudnn, *row["versions"])]
    rows = [row for row in rows if s.cuda and major(s.cuda) in row["cuda"]] or rows
    return rows[-1] if rows else None


def known(s: Situation) -> Iterator[Problem]:
    """The cuDNN release is in the tables."""
    if s.cudnn and not _find_range(s):
        rows = table("cudnn")["ranges"]
        advice = f"The tables run from {rows[0]['versions'][0]} to {rows[-1]['versions'][1]}."
        message = f"cuDNN {s.cudnn} is not in the tables, so it is not checked"
        yield Problem("warning", message, PAGE, advice)


def cuda(s: Situation) -> Iterator[Problem]:
    """cuDNN has a build for this CUDA."""
    if s.toolkit and (row := _find_range(s)) and major(s.toolkit) not in row["cuda"]:
        builds = " and ".join(map(str, row["cuda"]))
        message = f"cuDNN {s.cudnn} has builds for CUDA {builds}, and none for {s.cuda}"
        yield Problem("error", message, row.get("source", ""))


def archs(s: Situation) -> Iterator[Problem]:
    """cuDNN runs on every SM of `gpu_archs`."""
    yield from in_archs(_sm_faults(s, s.gpu_archs))


def gpu(s: Situation) -> Iterator[Problem]:
    """cuDNN runs on `--gpu`."""
    if s.gpu:
        yield from on_gpu(_sm_faults(s, [s.gpu.sm]), s.gpu)


def _sm_faults(s: Situation, asked: Sequence[int]) -> Iterator[SmFault]:
    if not s.cudnn or not (row := _find_range(s)):
        return
    source, blackwell = row.get("source", ""), table("cudnn")["blackwell"]["value"]
    if old := [sm for sm in asked if sm < row["sm_min"]]:
        yield "error", old, f"cuDNN {s.cudnn} needs SM {row['sm_min']} or later", source
    if new := [sm for sm in asked if sm > row.get("sm_max", sm)]:
        yield "warning", new, f"NVIDIA lists SMs up to {row['sm_max']} for cuDNN {s.cudnn}", source
    elif below(s.cudnn, blackwell) and (new := [sm for sm in asked if sm >= _FIRST_BLACKWELL]):
        yield "warning", new, f"Blackwell GPUs need cuDNN {blackwell} or later", ""


def driver(s: Situation) -> Iterator[Problem]:
    """`--driver` is as new as cuDNN needs."""
    if not s.cudnn or not s.toolkit or not s.driver or s.has_jetpack_driver or not _find_range(s):
        return
    floor, cuda_major = fact("cudnn", "driver", s.cudnn), major(s.toolkit)
    wanted = floor.value and floor.value["cuda"] == cuda_major and floor.value.get(s.system.os)
    if wanted and below(s.driver, wanted):
        message = f"cuDNN {s.cudnn} for CUDA {cuda_major} needs driver {wanted}, not {s.driver}"
        yield Problem("error", message, floor.source, f"Update the driver to {wanted} or later.")
