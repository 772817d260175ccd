"""GPU names and SM numbers, as people and `nvidia-smi` spell them."""

import functools
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from trtstack.manifest.faults import Fault, nearest
from trtstack.manifest.values import line
from trtstack.manifest.yamlfile import LOADER

_SM = re.compile(
    r"(?:(?:sm|compute)[_ -]?)?(?:([1-9]\d?)\.(\d)0?|([3-9]\d|[12]\d\d))"
    r"(?:-real|\+ptx)?(?P<special>[af]|-virtual)?",
    re.I | re.ASCII,
)
_BRANDS = ("nvidia", "geforce", "tesla")


@dataclass(frozen=True)
class Gpu:
    name: str
    sm: int
    kind: str = ""
    """consumer, workstation, datacenter or jetson; empty where only the SM is known."""
    source: str = ""
    confirmed: bool = True


def _words(text: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKC", text[:200]).lower())
    return [word for word in words if word not in _BRANDS][:12]


@functools.cache
def _by_spelling() -> dict[str, Gpu]:
    table = yaml.load(Path(__file__).with_name("gpus.yaml").read_bytes(), LOADER)
    found = {}
    for group in table["gpus"]:
        for names in group["names"]:
            name, *aliases = names.split(" | ")
            confirmed = "source" in group
            gpu = Gpu(name, group["sm"], group["kind"], group.get("source", ""), confirmed)
            found.update({"".join(_words(spelling)): gpu for spelling in (name, *aliases)})
    return found


def known_gpus() -> list[Gpu]:
    return list(dict.fromkeys(_by_spelling().values()))


def candidates(text: str) -> list[Gpu]:
    """The GPUs that `text` may mean: the longest name in it, or else the names that hold it."""
    words, table = _words(text), _by_spelling()
    for length in range(len(words), 0, -1):
        runs = ("".join(words[i : i + length]) for i in range(len(words) - length + 1))
        if found := [table[run] for run in runs if run in table]:
            return list(dict.fromkeys(found))
    wanted = "".join(words)
    if not re.search(r"\d{3}", wanted):
        return []
    return [
        gpu
        for gpu in known_gpus()
        if set(words) <= set(_words(gpu.name)) or "".join(_words(gpu.name)[1:]) == wanted
    ]


def find_gpu(text: str) -> Gpu | None:
    """The GPU with this name or SM, or None if it is unknown. Raises ValueError if ambiguous."""
    if found := _SM.fullmatch(text.strip()):
        if found["special"]:
            raise Fault(f"{text!r} has a suffix that is not supported; give the plain SM", text)
        sm = int(found[3] or found[1] + found[2])
        return Gpu(f"SM {sm}", sm)
    matches = candidates(text) or candidates(f"Jetson {text}")
    if len({gpu.sm for gpu in matches}) > 1:
        names = ", ".join(f"{gpu.name} (SM {gpu.sm})" for gpu in matches)
        raise Fault(f"{text!r:.80} could be any of {names}", text)
    return min(matches, key=lambda gpu: len(gpu.name), default=None)


def unknown_gpu(text: str) -> str:
    close = nearest(text, (gpu.name.removeprefix("GeForce ") for gpu in known_gpus()))
    hint = f" (the nearest name is {close})" if close else ""
    return (
        f"{text!r:.80} is neither an SM such as 86 nor a known GPU{hint}; "
        "`nvidia-smi --query-gpu=compute_cap --format=csv` prints a GPU's SM"
    )


def parse_archs(value: Any) -> tuple[int, ...]:
    """Sorted SMs from a list or text of SMs, compute capabilities and GPU names."""
    sms = set()
    for item in value if isinstance(value, list | tuple) else [value]:
        text = line(" ".join(item.split()) if isinstance(item, str) else item)
        for piece in filter(None, map(str.strip, re.split("[;,，；、]", text))):
            numbers = all(map(_SM.fullmatch, piece.split()))
            for name in piece.split() if numbers else [piece]:
                if _names_several(name):
                    raise Fault(f"{name!r:.80}: put commas between GPU names and SMs", item)
                if not (gpu := find_gpu(name)):
                    raise Fault(unknown_gpu(name), item)
                sms.add(gpu.sm)
    return tuple(sorted(sms))


def _names_several(text: str) -> bool:
    """Whether only spaces set a GPU's name apart from an SM, or from a GPU of another SM."""
    words = text.split()[:12]
    if len(words) < 2 or _SM.fullmatch(text):
        return False
    halves = ((" ".join(words[:i]), " ".join(words[i:])) for i in range(1, len(words)))
    return any(_SM.fullmatch(word) for word in words) or any(
        first and second and not first & second
        for first, second in ([{gpu.sm for gpu in candidates(h)} for h in two] for two in halves)
    )
