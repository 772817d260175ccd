"""The `pip` list of an environment.yml, which is a requirements file in YAML."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement

from trtstack.errors import BadInput
from trtstack.manifest import values, yamlfile
from trtstack.manifest.draft import Draft
from trtstack.manifest.importers.clues import Clues, note_jetpack
from trtstack.redaction import Purpose, redact

_OPTION = re.compile(
    r"""(?:^|\s)(--(?:extra-)?index-url|--find-links|--trusted-host|--hash|-[if])[\s=]*"""
    r"""(?:"([^"]*)"|'([^']*)'|(\S+))"""
)
_INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(?:file:)?[\"']?([^\"']+)[\"']?")
_OF_THE_STACK = re.compile(
    r"nvidia-(pyindex|cu(da|blas|fft|file|rand|solver|sparse).*|nv(jitlink|tx|shmem).*|nccl.*)|pip"
)
_WHEEL = re.compile(
    r"(?<![\w.])\w+-(?P<version>\d[\w.+]*)-(?P<python>[\w.]+)-[\w.]+-(?P<platform>[\w.]+)\.whl\b"
)
_TORCH = ("torch", "torchvision", "torchaudio")
_TORCH_INDEX = "https://download.pytorch.org/whl/"
_MAX_FILES = 16


def add_wheels(draft: Draft, clues: Clues, lines: Sequence[str], folder: Path) -> None:
    entries: dict[str, Any] = {}
    indexes, dropped = [], []
    for written in _expand_includes(draft, lines, folder, []):
        for option, *address in _OPTION.findall(written):
            if option not in ("--hash", "--trusted-host"):
                indexes.append(redact("".join(address), Purpose.IMPORTED))
                clues.mention(indexes[-1], indexes[-1])
                note_jetpack(draft, indexes[-1])
        if not (text := _OPTION.sub("", written).strip()):
            continue
        wheel = _WHEEL.search(unquote(text))
        if wheel and "aarch64" in wheel["platform"]:
            draft.platform = "linux-aarch64"
            note_jetpack(draft, text)
        if values.is_wheel_file(text):
            entries[values.pip_name(text)] = folder / text.replace("\\", "/")
        elif wheel and clues.package(values.pip_name(wheel[0]), wheel["version"], wheel[0]):
            clues.mention(text, wheel[0])
            if python := re.fullmatch(r"cp3(\d+)", wheel["python"]):
                clues.package("python", f"3.{python[1]}", wheel[0])
        elif requirement := _requirement(draft, text):
            name, constraint = values.pip_name(requirement.name), str(requirement.specifier)
            clues.mention(constraint.partition("+")[2], text)
            if clues.package(name, constraint, text):
                continue
            if _OF_THE_STACK.fullmatch(name):
                dropped.append(name)
                continue
            if name in ("pywin32", "pywinpty") and not requirement.marker:
                draft.platform = "win-64"
            entries[f"{name};{requirement.marker}" if requirement.marker else name] = str(
                requirement
            )
    if dropped:
        draft.notes.append(f"Left out, since the stack brings them: {', '.join(dropped)}.")
    _add_indexes(draft, entries, list(dict.fromkeys(indexes)))
    draft.keys["pip"] = list(entries.values())


def _expand_includes(
    draft: Draft, lines: Sequence[str], folder: Path, read: list[Path]
) -> Iterator[str]:
    """The lines, with those of each `-r FILE` in its place."""
    for line in lines:
        line = re.sub(r"(^|\s)#.*", "", " ".join(line.split()))
        if not (include := _INCLUDE.fullmatch(line)):
            yield line
        elif (path := folder / include[1]) not in read and len(read) < _MAX_FILES:
            read.append(path)
            try:
                text = yamlfile.tidy(yamlfile.read_text(path))
            except BadInput as error:
                draft.notes.append(f"Left out `-r`: {redact(error.message)}.")
                continue
            yield from _expand_includes(
                draft, text.replace("\\\n", " ").split("\n"), path.parent, read
            )


def _requirement(draft: Draft, text: str) -> Requirement | None:
    shown = f"`{redact(text):.200}`"
    name = re.match(r"[A-Za-z][\w.-]*(?= *([<>=!~]|@ *file:))", text)
    try:
        requirement = Requirement(re.sub(r"^([\w.-]+) *=(?!=)", r"\1==", text))
        if not requirement.url:
            return requirement
    except InvalidRequirement:
        pass
    if name and name[0][-1].isalnum() and name[0].isascii():
        draft.notes.append(f"Kept only the name of {shown}, whose version no index can serve.")
        return Requirement(name[0])
    draft.notes.append(f"Left out {shown}: build a wheel of it for `pip`, or copy it with `files`.")
    return None


def _add_indexes(draft: Draft, entries: dict[str, Any], indexes: list[str]) -> None:
    """Put PyTorch on the index `torch`, which has its builds for one CUDA, and note the others."""
    torch = [key for key in entries if key.partition(";")[0] in _TORCH]
    torch = [key for key in torch if isinstance(entries[key], str)]
    builds = [found[1] for key in torch if (found := re.search(r"\+(cu\d+|cpu)", entries[key]))]
    address = next((index for index in indexes if re.search(r"/(cu\d+|cpu)/?$", index)), None)
    address = address or (_TORCH_INDEX + builds[0] if builds else None)
    if torch and address:
        for key in torch:
            entries[key] = {"spec": entries[key], "index": "torch"}
        draft.notes.append(f'Add this to trtstack.yaml: `indexes: {{torch: "{address}"}}`.')
        indexes = [index for index in indexes if index != address]
    for index in indexes:
        draft.notes.append(
            f"Left out the index {redact(index)}: name it in trtstack.yaml's `indexes` or "
            "`mirrors` if a package needs it."
        )
