"""Jetson boards, which take their libraries and their driver from a JetPack."""

import re
from collections.abc import Iterable, Iterator

from trtstack.checks import Severity
from trtstack.compat import facts, jetpacks
from trtstack.compat.jetpacks import JetPack
from trtstack.compat.situation import Problem, Situation
from trtstack.compat.tables import table
from trtstack.compat.versions import below, major, series

_TITLES = {"tensorrt": "TensorRT", "cuda": "CUDA", "cudnn": "cuDNN"}
_SERVER_BASE = re.compile(r"(^|/)nvidia/(cuda|tensorrt|tritonserver|pytorch)(:(?!.*igpu)|@|$)")
_WITHOUT_LIBRARIES = {"l4t-base": jetpacks.KEYS, "l4t-cuda": ("tensorrt", "cudnn")}


def _board(sm: int) -> str:
    return f"a {jetpacks.board_title(sm)} (SM {sm})"


def _of_board(sm: int) -> list[JetPack]:
    return [jetpack for jetpack in jetpacks.jetpacks() if sm in jetpack.sms]


def _list(values: Iterable[str]) -> str:
    *others, last = dict.fromkeys(values)
    return f"{', '.join(others)} and {last}" if others else last


def _advise(s: Situation, among: Iterable[JetPack] = ()) -> str:
    """Give the lines of the JetPack that is nearest to the stack."""
    name = s.gpu.name if s.gpu else None
    choices = [j for j in among or jetpacks.jetpacks() if j.supports(s.jetsons, name)]
    if not choices:
        return "No JetPack serves all of these boards: give each its own target and `gpu_archs`."
    jetpack = jetpacks.nearest(choices, s.tensorrt, s.cuda, s.driver)
    keys = [key for key in jetpacks.KEYS if getattr(s, key)] or jetpacks.KEYS
    if jetpack.base:
        lines = [f"{key}: {{version: {getattr(jetpack, key)}, from: base}}" for key in keys]
        lines.append(f"base: {jetpack.base}")
    else:
        own = {"tensorrt": jetpacks.archived_tensorrt(jetpack)}
        lines = [f"{key}: {own.get(key, getattr(jetpack, key))}" for key in keys]
        lines += [f"base: ubuntu:{jetpack.ubuntu}"] if s.from_base or s.has_l4t_base else []
    return (
        f"For {jetpack.title}, write {_list(f'`{line}`' for line in lines)} in the target. "
        "`trtstack new --jetpack VERSION` writes a stack for any JetPack."
    )


def _judge_absence(own: list[str], version: str, sm: int, doubtful: bool) -> Severity:
    """An error, unless the version may be of a JetPack before the table, or someone's own build."""
    before_the_table = sm in jetpacks.jetpacks()[0].sms and below(version, own[0])
    return "warning" if before_the_table or (doubtful and below(version, own[-1])) else "error"


def cuda(s: Situation) -> Iterator[Problem]:
    """A JetPack for the board has this CUDA, or can run it."""
    if not s.cuda:
        return
    for sm in s.jetsons:
        known = _of_board(sm)
        if any(jetpack.has("cuda", s.cuda) for jetpack in known):
            continue
        own = [jetpack.cuda for jetpack in known]
        have = f"its JetPacks have CUDA {_list(own)}"
        running = [jetpack for jetpack in known if jetpack.runs_cuda(s.cuda)]
        if not running:
            message = f"{_board(sm)} cannot have CUDA {s.cuda}: {have}"
            severity = _judge_absence(own, s.cuda, sm, False)
            unknown = below(facts.toolkits()[-1], s.cuda) and jetpacks.jetpacks()[-1] in known
            severity = "warning" if unknown else severity
            yield Problem(severity, message, known[-1].sources[0], _advise(s))
        elif jetpacks.takes_server_binaries(s.cuda) and below(running[0].cuda, s.cuda):
            message = f"CUDA {s.cuda} is not the one that {_board(sm)} comes with: {have}"
            yield Problem("info", message, running[-1].sources[0], "Nothing to change.")
        else:
            message = f"{_board(sm)} runs CUDA {s.cuda} only through compatibility: {have}"
            yield Problem("warning", message, running[-1].sources[0], _advise(s))


def tensorrt(s: Situation) -> Iterator[Problem]:
    """The board's JetPacks have this TensorRT with this CUDA, or NVIDIA has a build for them."""
    if not s.tensorrt or s.flavor != "full":
        return
    for sm in s.jetsons:
        known = _of_board(sm)
        running = [j for j in known if s.cuda and j.runs_cuda(s.cuda)]
        fitting = running or known
        if any(jetpack.has("tensorrt", s.tensorrt) for jetpack in fitting):
            continue
        if sm == jetpacks.ORIN and jetpacks.l4t_archive(s.tensorrt, s.cuda or "12"):
            continue
        own = [jetpack.tensorrt for jetpack in fitting]
        have = f"its JetPacks{f' for CUDA {s.cuda}' if running else ''} have {_list(own)}"
        source = fitting[-1].sources[0]
        if not s.needs_l4t_binaries and jetpacks.takes_server_binaries(fitting[-1].cuda):
            message = f"{_board(sm)} does not come with TensorRT {s.tensorrt}: {have}"
            if below(s.tensorrt, series(own[0])):
                yield Problem("warning", message, source, _advise(s))
            else:
                yield Problem("info", message, source, "Nothing to change.")
            continue
        custom = s.own_archive or "tensorrt" in s.from_base
        severity = _judge_absence([j.tensorrt for j in known], s.tensorrt, sm, custom)
        verb = "cannot have" if severity == "error" else "is not known to have"
        message = f"{_board(sm)} {verb} TensorRT {s.tensorrt}: {have}"
        yield Problem(severity, message, source, _advise(s))


def binaries(s: Situation) -> Iterator[Problem]:
    """Before CUDA 13, a Jetson gets JetPack's builds, and not those for Arm servers."""
    if not s.needs_l4t_binaries:
        return
    from_base = () if _SERVER_BASE.search(s.base) else s.from_base
    keys = [k for k in jetpacks.KEYS if getattr(s, k) and k not in (*from_base, *s.from_url)]
    advice = _advise(s)
    has_l4t = s.from_archive and s.tensorrt and jetpacks.l4t_archive(s.tensorrt, s.cuda or "12")
    if "tensorrt" in keys and has_l4t:
        if jetpacks.ORIN in s.gpu_archs:
            keys.remove("tensorrt")
        elif keys == ["tensorrt"]:
            advice = "Write `gpu_archs: [87]`, which selects NVIDIA's archive for JetPack 6."
    if keys:
        what = _list(f"{_TITLES[key]} {getattr(s, key)}" for key in keys)
        board = _board(s.jetsons[0]) if s.jetsons else "a Jetson"
        message = (
            f"{what} would be built for Arm servers (SBSA), and before CUDA 13 {board} needs "
            "JetPack's own builds"
        )
        yield Problem("error", message, table("jetpack")["server_binaries"]["source"], advice)


def base(s: Situation) -> Iterator[Problem]:
    """A JetPack image is for the target's platform and boards, and has what comes from it."""
    if not s.has_l4t_base:
        return
    name = s.base.partition("@")[0]
    if s.platform != jetpacks.PLATFORM:
        message = f"{name} is for Jetson boards, and the target is {s.platform}"
        yield Problem("error", message, name, f"Set `platform: {jetpacks.PLATFORM}`.")
        return
    repository, _, tag = name.rpartition("/")[2].partition(":")
    if not (known := jetpacks.of_base(name)):
        of_l4t = jetpacks.named(tag.partition("-")[0]) if re.match(r"r3\d\.", tag) else []
        meant = [jetpack for jetpack in of_l4t if jetpack.supports(s.jetsons)]
        if of_l4t and not meant:
            yield _unsupported(s, name, of_l4t[0])
        elif lacking := [
            key for key in s.from_base if key in _WITHOUT_LIBRARIES.get(repository, ())
        ]:
            message = f"{name} is not known to hold {_list(_TITLES[key] for key in lacking)}"
            yield Problem("warning", message, "", _advise(s, meant))
        elif repository == "l4t-jetpack" and tag:
            message = f"the tables have no {name}: NVIDIA has no image for every L4T release"
            yield Problem("warning", message, "", _advise(s, meant))
        return
    jetpack = known[-1]
    if not jetpack.supports(s.jetsons, s.gpu.name if s.gpu else None):
        yield _unsupported(s, name, known[0])
    elif wrong := [key for key in s.from_base if not jetpack.has(key, getattr(s, key))]:
        has = _list(f"{_TITLES[key]} {getattr(jetpack, key)}" for key in wrong)
        message = f"{name} has {has}, not {_list(getattr(s, key) for key in wrong)}"
        yield Problem("error", message, jetpack.sources[0], _advise(s, known))


def _unsupported(s: Situation, image: str, jetpack: JetPack) -> Problem:
    others = [_board(sm) for sm in s.jetsons if sm not in jetpack.sms]
    board = others[0] if others or not s.gpu else f"a {s.gpu.name}"
    message = f"{image} is of {jetpack.title}, which does not support {board}"
    return Problem("error", message, jetpack.sources[0], _advise(s))


def driver(s: Situation) -> Iterator[Problem]:
    """The JetPack whose driver is `--driver` runs this CUDA."""
    if not s.driver or not s.cuda or not s.has_jetpack_driver:
        return
    if not (known := [jetpack for jetpack in jetpacks.jetpacks() if jetpack.has_driver(s.driver)]):
        message = f"no JetPack in the tables has driver {s.driver}, so it is not checked"
        advice = "Give the `Driver Version` that nvidia-smi shows on the board, or its L4T version."
        yield Problem("warning", message, "", advice)
        return
    jetpack = known[-1]
    if any(one.has("cuda", s.cuda) for one in known):
        return
    message = f"driver {s.driver} is that of {jetpack.title}, which has CUDA {jetpack.cuda}"
    advice = _advise(s, [one for one in known if one.supports(s.jetsons)])
    if not jetpack.runs_cuda(s.cuda) and major(s.cuda) != major(jetpack.cuda):
        severity: Severity = "error" if below(jetpack.cuda, s.cuda) else "warning"
        yield Problem(severity, f"{message}, not {s.cuda}", jetpack.sources[0], advice)
    elif below(jetpack.cuda, s.cuda):
        message += f"; the PTX of CUDA {s.cuda} loads only with NVIDIA's compatibility package"
        yield Problem("warning", message, jetpack.sources[0], advice)
