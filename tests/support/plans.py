"""Targets, locks and wheels made by hand, for tests that need no solver."""

import hashlib
import io
import tarfile
import zipfile

from trtstack.files import sha256_file
from trtstack.image.plan import ImagePlan
from trtstack.lock.model import Lock
from trtstack.lock.pins import CondaPackage, Wheel
from trtstack.manifest.model import Stack, Target
from trtstack.oci.image import Layer

SCRATCH = ("sysroot_linux-64", "bash", "coreutils")


def package(name, version="1.0", platform="linux-64", **fields):
    """A pin of nothing real, which is never fetched."""
    url = f"${{CONDA_CHANNEL_ALIAS}}/conda-forge/{platform}/{name}-{version}-0.conda"
    sha256 = hashlib.sha256(url.encode()).hexdigest()
    return CondaPackage(name, version, url, sha256, platform, **fields)


def plan_of(folder, lock=None, name="sample", **keys):
    target = Target(stack=name, **keys)
    stack = Stack(
        name=name, path=folder / "stack.yaml", workspace=folder, home=folder, targets=(target,)
    )
    return ImagePlan(stack, target, lock or Lock("linux-64", conda=tuple(map(package, SCRATCH))))


def small_wheel(folder, name, files, scripts=""):
    path = folder / f"{name}-1.0-py3-none-any.whl"
    info = f"{name}-1.0.dist-info"
    members = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{scripts}\n",
    }
    members[f"{info}/RECORD"] = "".join(f"{member},,\n" for member in [*members, f"{info}/RECORD"])
    with zipfile.ZipFile(path, "w") as archive:
        for member, text in members.items():
            archive.writestr(zipfile.ZipInfo(member), text)
    return Wheel(name.replace("_", "-"), "1.0", path.name, sha256_file(path), path=str(path))


def layer_of(path, members):
    """`members` maps a name to text (a file), a folder's mode, or ("link" or "hard", target)."""
    with tarfile.open(path, "w") as tar:
        for name, what in members.items():
            header, content = tarfile.TarInfo(name), b""
            if isinstance(what, int):
                header.type, header.mode = tarfile.DIRTYPE, what
            elif isinstance(what, tuple):
                header.type = tarfile.SYMTYPE if what[0] == "link" else tarfile.LNKTYPE
                header.linkname = what[1]
            else:
                content = what.encode()
                header.size = len(content)
            tar.addfile(header, io.BytesIO(content))
    return Layer(path.stem, sha256_file(path), path.stat().st_size, path)
