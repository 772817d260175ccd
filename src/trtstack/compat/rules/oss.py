"""TensorRT-OSS against the TensorRT release and CMake."""

from collections.abc import Iterator

from trtstack.compat import facts
from trtstack.compat.situation import PAGE, Problem, Situation
from trtstack.compat.tables import table
from trtstack.compat.versions import below, major, series


def _source_version(s: Situation) -> str | None:
    """The TensorRT version of the sources, as far as the ref tells it."""
    if s.oss is None:
        return None
    if s.oss:
        return facts.oss_version(s.oss)
    return s.release.version if s.release else None


def _nearest_tag(version: str) -> facts.OssTag:
    """The tag of that version, or else the last before it."""
    earlier = [tag for tag in facts.oss_tags() if not below(version, tag.tensorrt)]
    return facts.oss_tag_for(version) or (earlier or facts.oss_tags()[:1])[-1]


def libraries(s: Situation) -> Iterator[Problem]:
    """`oss` has full TensorRT to link to."""
    if s.oss is not None and not s.has_oss:
        message = "TensorRT-OSS links to libnvinfer, which only full TensorRT brings"
        advice = "Set `tensorrt` to a full release, or remove `oss`."
        yield Problem("warning", message, facts.oss_tags()[-1].source, advice)


def tensorrt(s: Situation) -> Iterator[Problem]:
    """The OSS ref belongs to the TensorRT release."""
    if not s.oss or not s.release or not s.has_oss:
        return
    if not (version := _source_version(s)):
        if not s.oss_fork:
            message = f"the tables do not tell which TensorRT the OSS ref `{s.oss}` is for"
            yield Problem("warning", message, PAGE)
        return
    if series(version) == series(s.release.version):
        return
    message = (
        f"the OSS ref `{s.oss}` is for TensorRT {version}, and the stack has {s.release.version}"
    )
    older_minor = major(version) == major(s.release.version) and below(version, s.release.version)
    unknown = below(facts.releases()[-1].version, version)
    yield Problem(
        "warning" if older_minor or unknown else "error", message, _nearest_tag(version).source
    )


def cmake(s: Situation) -> Iterator[Problem]:
    """CMake can configure the OSS sources."""
    if not s.cmake or s.oss is None or not (version := _source_version(s) or s.tensorrt):
        return
    tag, old = _nearest_tag(version), table("oss")["before_cmake_4"]
    sources = f"TensorRT-OSS {series(version)}"
    if below(s.cmake, tag.cmake_min):
        message = f"{sources} needs CMake {tag.cmake_min} or later, not {s.cmake}"
        yield Problem("error", message, tag.source)
    elif below(s.cmake, tag.cmake_readme):
        message = f"the README of {sources} asks for CMake {tag.cmake_readme}, not {s.cmake}"
        yield Problem("warning", message, tag.source)
    elif major(s.cmake) >= 4 and not below(old["value"], version):
        message = f"parts of {sources} declare a minimum CMake below 3.5, which CMake 4 refuses"
        yield Problem("warning", message, old["source"])
