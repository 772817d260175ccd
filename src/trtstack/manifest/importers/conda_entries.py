"""The conda packages and channels of an environment.yml."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from trtstack.manifest import values
from trtstack.manifest.draft import Draft
from trtstack.manifest.importers.clues import Clues
from trtstack.redaction import Purpose, redact

_WINDOWS = re.compile(
    r"vc|vc\d+-runtime|vcomp\d+|vs20\d\d-(runtime|win-64)|ucrt|m2w64-.*|msys2-.*|pywin32|pywinpty"
    r"|wincertstore|win-inet-pton|icc-rt|libwinpthread"
)
_OF_THE_SYSTEM = re.compile(
    r"-.*|.*-mutex|ld-impl.*|lib(gcc|stdcxx|gomp)(-ng)?|python-abi|pip|cpuonly|cuda-?\d+"
)
_OF_CUDA = re.compile(
    r"cuda-(?!python|bindings|core).*|libn(pp|vjpeg|vjitlink|vfatbin).*|nsight-.*|gds-tools"
    r"|libcu(blas|fft|file|rand|solver|sparse)(-dev|-static)?"
)
_ADDED_BY_EXPORT = re.compile(
    r"lib(?!rosa$|opencv$|torch$).*|(xorg|xcb|fonts?|aws|gst|mkl|backports|perl|tbb)(-.*)?"
    r"|ca-certificates|certifi|openssl|(lib)?zlib(-ng)?|xz(-.*)?|zstd|zstandard|bzip2|lz4(-c)?|lzo"
    r"|ncurses|readline|sqlite|tk|tzdata|setuptools|wheel|blas(-devel)?|(intel|llvm)-openmp|icu"
    r"|expat|pcre2?|glib(-tools)?|dbus|fontconfig|freetype|jpeg|openjpeg|giflib|lcms2|lerc|gmp"
    r"|mpc|mpfr|gmpy2|gnutls|nettle|lame|openh264|x26[45]|krb5|keyutils|c-ares|yaml|pthread-stubs"
    r"|brotli.*|cffi|pycparser|cryptography|pyopenssl|pysocks|idna|urllib3|charset-normalizer|six"
    r"|typing-extensions|markupsafe|mpmath|zipp|numpy-base|torchtriton|sysroot-.*|kernel-headers.*"
    r"|binutils.*|g(cc|xx)-impl.*|cairo|pixman|harfbuzz|graphite2|gettext.*|gstreamer|nspr|nss"
)
_AS_WHEELS = {"pytorch": "torch", "pytorch-gpu": "torch"} | {
    name: name for name in ("torchvision", "torchaudio")
}
_TOOLS = {"gcc": r"g(cc|xx)(-linux-(64|aarch64))?", "cmake": "cmake"}
_REPLACED_CHANNELS = ("defaults", "anaconda", "main", "free", "r", "pro", "msys2", "nodefaults")
_VENDOR_CHANNELS = ("nvidia", "pytorch", "pytorch-nightly", "pytorch-lts")


@dataclass(frozen=True)
class CondaSpec:
    written: str
    channel: str
    name: str
    version: str
    build: str

    @property
    def key(self) -> str:
        return self.name.replace("_", "-")


def _parse(written: str) -> CondaSpec | None:
    tidy = re.sub(r" *([<>=!~]+|[,|]) *", r"\1", " ".join(written.split()))
    if len(tidy) > 300 or not (found := re.match(r"(?:(\S+)::)?(\w[\w.+-]*) ?(.*)", tidy)):
        return None
    pinned = re.fullmatch(r"(={0,2}[\w.*+!]+)[= ]([\w.*+]+)", found[3])
    version, build = pinned.groups() if pinned else (found[3], "")
    version = f"={version}" if version[:1].isalnum() else version
    return CondaSpec(written, found[1] or "", found[2].lower(), version, build)


def add_packages(draft: Draft, clues: Clues, specs: Sequence[str], exported: bool) -> list[str]:
    """Fill in `conda` and `toolchain`. Returns the pip specs of what is better had as wheels."""
    entries = []
    for spec in specs:
        if entry := _parse(spec):
            entries.append(entry)
        else:
            _skip(draft, spec)
    exported = exported or sum(bool(entry.build) for entry in entries) > max(len(entries) / 2, 3)
    kept: dict[str, str] = {}
    wheels, dropped = [], []
    for entry in entries:
        _note_platform(draft, entry)
        if re.search("torch|tensorflow|paddle|onnxruntime|cupy", entry.name):
            clues.mention(entry.build, entry.written)
        if "label/" in entry.channel:
            clues.mention(entry.channel, entry.written)
        if clues.package(entry.key, entry.version, entry.written) or _is_tool(draft, entry):
            continue
        if entry.key in _AS_WHEELS:
            wheels.append(
                _AS_WHEELS[entry.key] + re.sub(r"^==?([\d.]*\d)\.?\*?$", _pin, entry.version)
            )
        elif _is_noise(entry, exported):
            dropped.append(entry.name)
        elif entry.version or entry.name not in kept:
            if entry.name in kept and kept[entry.name] != entry.name:
                draft.notes.append(f"`{kept[entry.name]}` gave way to `{entry.written}`.")
            channel = channel_name(entry.channel)
            prefix = f"{channel}::" if entry.channel and _is_extra(channel) else ""
            try:
                kept[entry.name] = values.conda_spec(prefix + entry.name + entry.version)
            except ValueError:
                _skip(draft, entry.written)
    draft.keys["conda"] = list(kept.values())
    if dropped:
        why = (
            "an export adds them, or the stack brings them" if exported else "the stack brings them"
        )
        draft.notes.append(f"Left out, since {why}: {', '.join(dict.fromkeys(dropped))}.")
    if any(entry.build and entry.name in kept for entry in entries):
        draft.notes.append("Build strings were left out: the lock pins the builds.")
    if wheels:
        draft.notes.append(f"Moved to `pip`, where PyTorch publishes: {', '.join(wheels)}.")
    return wheels


def _pin(found: re.Match[str]) -> str:
    return f"=={found[1]}" if found[1].count(".") > 1 else f"=={found[1]}.*"


def _skip(draft: Draft, written: str) -> None:
    draft.notes.append(f"Left out `{redact(written):.200}`, which is no conda spec.")


def _note_platform(draft: Draft, entry: CondaSpec) -> None:
    if _WINDOWS.fullmatch(entry.key):
        draft.platform = "win-64"
    elif entry.key.endswith("linux-aarch64") and entry.key.startswith("ld-impl"):
        draft.platform = "linux-aarch64"


def _is_tool(draft: Draft, entry: CondaSpec) -> bool:
    toolchain = draft.keys.setdefault("toolchain", {})
    if year := re.fullmatch(r"vs(20\d\d)-win-64", entry.key):
        toolchain["msvc"] = year[1]
        return True
    exact = re.fullmatch(r"==?(\d{1,3}(?:\.\d{1,3})?)[\d.*]*", entry.version)
    for tool, pattern in _TOOLS.items():
        if exact and re.fullmatch(pattern, entry.key):
            toolchain[tool] = exact[1].partition(".")[0] if tool == "gcc" else exact[1]
            return True
    return False


def _is_noise(entry: CondaSpec, exported: bool) -> bool:
    patterns = [_OF_THE_SYSTEM, *([_ADDED_BY_EXPORT, _OF_CUDA] if exported else [])]
    runtime = _WINDOWS.fullmatch(entry.key) and not entry.key.startswith("pywin")
    return bool(runtime) or any(pattern.fullmatch(entry.key) for pattern in patterns)


def channel_name(channel: str) -> str:
    """A channel's name, also where the file gives its address on a mirror."""
    channel = redact(channel.strip(), Purpose.IMPORTED).rstrip("/")
    channel = re.sub(r"/(linux-64|linux-aarch64|win-64|noarch)$", "", channel)
    if "://" not in channel:
        return "defaults" if channel.startswith("pkgs/") else channel
    path = urlsplit(channel.replace("[", "").replace("]", "")).path
    if re.search(r"/pkgs/\w+$", path):
        return "defaults"
    known = "|".join(("conda-forge", *_VENDOR_CHANNELS))
    found = re.search(r"/cloud/(.+)", path) or re.search(rf"/((?:{known})(?:/label/.+)?)$", path)
    return found[1] if found else channel


def _is_extra(name: str) -> bool:
    return name.partition("/label")[0] not in (
        "conda-forge",
        *_REPLACED_CHANNELS,
        *_VENDOR_CHANNELS,
    )


def add_channels(draft: Draft, clues: Clues, channels: Sequence[str]) -> None:
    """Fill in `channels`. conda-forge comes first: it has the CUDA packages and compilers."""
    extra, dropped = [], []
    for written in channels:
        name = channel_name(written)
        if "label/" in name:
            clues.mention(name, name)
        try:
            if _is_extra(name):
                extra.append(values.channel(name))
                continue
        except ValueError:
            pass
        if name not in ("conda-forge", "nodefaults"):
            dropped.append(name)
    if extra:
        draft.keys["channels"] = list(dict.fromkeys(["conda-forge", *extra]))
    if dropped:
        names = ", ".join(map(redact, dict.fromkeys(dropped)))
        draft.notes.append(f"conda-forge stands in for these channels: {names}.")
    if any("://" in written and "://" not in channel_name(written) for written in channels):
        draft.notes.append(
            "Mirrors' addresses were left out: they go in trtstack.yaml's `mirrors`."
        )
    if any(written != redact(written, Purpose.IMPORTED) for written in channels):
        draft.notes.append("A channel's credential was left out: it goes in trtstack.yaml.")
