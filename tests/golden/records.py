"""What is recorded of a build, and how two records differ.

A record is `{digest, config, layers}`, where a Windows context has only the last. Each layer, by
its name, is `{digest, keys, files}`.
"""

import difflib
import hashlib
import json
import tarfile
from pathlib import Path

RECORDED = Path(__file__).resolve().with_name("recorded")
_MOST_FILES_SHOWN = 40


def of_image(built, layout, store):
    """From the JSON of `build`, its OCI layout and its store."""

    def blob(digest):
        path = layout / "blobs" / digest.replace(":", "/")
        assert f"sha256:{_sha256(path)}" == digest, f"{path} does not have its digest"
        return path

    layers = {}
    for layer in built["layers"]:
        name = layer["name"]
        while name in layers:  # Each layer of a base image is called `base`.
            name += "+"
        layers[name] = of_layer(blob(layer["digest"]), store)
    config = json.loads(blob(built["digest"]).read_bytes())
    return {"digest": built["digest"], "config": config, "layers": layers}


def of_context(context, store):
    tars = sorted((context / "layers").glob("*.tar"))
    return {"layers": {tar.stem: of_layer(tar, store) for tar in tars}}


def of_layer(file, store):
    sha256 = _sha256(file)
    keys = sorted(key.name for key in (store / "keys").iterdir() if key.read_text() == sha256)
    with tarfile.open(file, "r:", encoding="utf-8") as tar:
        files = {member.name: _describe(member, tar) for member in tar}
    return {"digest": f"sha256:{sha256}", "keys": keys, "files": files}


def _sha256(path):
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _describe(member, tar):
    access = f"{member.mode:04o} {member.uid}:{member.gid}"
    if member.isdir():
        return f"folder {access}"
    if member.isfile():
        sha256 = hashlib.file_digest(tar.extractfile(member), "sha256").hexdigest()
        return f"file {access} {member.size} {sha256[:12]}"
    return f"{'link' if member.issym() else 'hard-link'} {access} -> {member.linkname}"


def _path(image_format, name, folder):
    return folder / f"format-{image_format}" / f"{name}.json"


def read(image_format, name, folder=RECORDED):
    """None if it has not been recorded."""
    path = _path(image_format, name, folder)
    return json.loads(path.read_bytes()) if path.exists() else None


def write(image_format, name, record, folder=RECORDED):
    path = _path(image_format, name, folder)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json.dumps(record, indent=1).encode() + b"\n")


def changed_bytes(old, new):
    """Lines that name each layer, file and setting of the image that differs."""
    lines = [f"layer {name} is gone" for name in old["layers"] if name not in new["layers"]]
    lines += [f"layer {name} is new" for name in new["layers"] if name not in old["layers"]]
    for name, was, now in _pairs(old, new):
        if was["digest"] != now["digest"]:
            lines.append(f"layer {name} was {was['digest']}, and is {now['digest']}")
            lines += _changed_files(was["files"], now["files"])
    if old.get("digest") != new.get("digest"):
        lines.append(f"the image was {old.get('digest')}, and is {new.get('digest')}")
        lines += _changed_settings(old.get("config", {}), new.get("config", {}))
    return lines


def changed_keys(old, new):
    """The layers that have the same bytes under another key."""
    same = (
        (name, was, now) for name, was, now in _pairs(old, new) if was["digest"] == now["digest"]
    )
    return [name for name, was, now in same if was["keys"] != now["keys"]]


def stale_keys(old, new):
    """The layers that have other bytes under a recorded key. A warm store serves the old ones."""
    served = {key: was["digest"] for was in old["layers"].values() for key in was["keys"]}
    return [
        name
        for name, now in new["layers"].items()
        if any(served.get(key, now["digest"]) != now["digest"] for key in now["keys"])
    ]


def mismatch(old, new):
    """All that differs, for a person to read. Empty if nothing does."""
    lines = changed_bytes(old, new)
    if names := stale_keys(old, new):
        lines.append(
            f"The bytes of {', '.join(names)} moved under an unchanged store key, so a warm store "
            "or shared cache would go on serving the old ones."
        )
    if names := changed_keys(old, new):
        lines.append(
            f"The store key of {', '.join(names)} changed and the bytes did not, so users' warm "
            "stores and shared caches would go cold."
        )
    return "\n".join(lines)


def _pairs(old, new):
    both = (name for name in old["layers"] if name in new["layers"])
    return [(name, old["layers"][name], new["layers"][name]) for name in both]


def _changed_files(old, new):
    lines = []
    for path in sorted(old.keys() | new.keys()):
        if path not in new:
            lines.append(f"  removed {path}: {old[path]}")
        elif path not in old:
            lines.append(f"  added {path}: {new[path]}")
        elif old[path] != new[path]:
            lines.append(f"  changed {path}: was {old[path]}, is {new[path]}")
    if (more := len(lines) - _MOST_FILES_SHOWN) > 0:
        return [*lines[:_MOST_FILES_SHOWN], f"  and {more} more"]
    return lines or ["  the files are the same: their order, times or tar headers differ"]


def _changed_settings(old, new):
    def lines(config):
        return json.dumps(config | {"rootfs": None}, indent=0, sort_keys=True).splitlines()

    diff = list(difflib.unified_diff(lines(old), lines(new), n=0))[2:]
    return [f"  config {line[0]} {line[1:]}" for line in diff if line[0] in "+-"]
