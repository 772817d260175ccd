"""Links TensorRT, CUDA and cuDNN that the base has into their usual folders under <root>.

The base's own folders cannot go on the search paths: they also hold its glibc and that one's
headers. A cross builder has no base, so it gets copies that do not ship.
"""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from trtstack.files import CHUNK
from trtstack.layers.entries import FILE, Entry
from trtstack.layers.recipe import Part, Workbench
from trtstack.lock import sources
from trtstack.lock.components import is_cross
from trtstack.lock.model import Lock
from trtstack.lock.pins import BasePin
from trtstack.manifest.model import Target
from trtstack.oci import tar_index
from trtstack.oci.overlay import Overlay
from trtstack.tensorrt.install import Folders

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Folder:
    """One of ours, and how to tell the base's folder that fills it."""

    path: str
    marker: str
    wanted: str
    for_compilers: bool = True


_FOLDERS = {
    "tensorrt": (
        _Folder(
            Folders.libraries, r"libnvinfer\.so\.\d+", r"libnv(infer|onnxparser|parsers)\w*\.so.*"
        ),
        _Folder(Folders.headers, r"NvInfer\.h", r"Nv(Infer|Onnx|Caffe|Uff|Utils)\w*\.h"),
        _Folder(Folders.programs, "trtexec", "trtexec", for_compilers=False),
        _Folder(f"{Folders.data}/mnist", r"mnist\.onnx", ".+", for_compilers=False),
    ),
    "cudnn": (
        _Folder("cudnn/lib", r"libcudnn\.so\.\d+", r"libcudnn\w*\.so.*"),
        _Folder("cudnn/include", r"cudnn\.h", r"cudnn\w*\.h"),
    ),
}
_CUDA = "usr/local/cuda"
_CUDA_TO_LINK_WITH = re.compile(r"stubs|lib.+\.so.*|libcu(dart_static|dadevrt|libos)\.a")
_NEVER = re.compile(r"/(stubs|site-packages|dist-packages)(/|$)")
_SEARCH = {
    "tensorrt": (Folders.programs, Folders.libraries, Folders.headers),
    "cudnn": ("", "cudnn/lib", "cudnn/include"),
    "cuda": ("cuda/bin", "cuda/lib64", "cuda/include"),
}


def parts(target: Target, lock: Lock) -> list[Part]:
    found = []
    for name in target.from_base if lock.base else ():
        assert lock.base
        programs, libraries, includes = _SEARCH[name]
        links = Part(
            layer=name,
            holds=(f"links to the base's {name} {lock.versions.get(name, '')}".strip(),),
            inputs=("from base", name, target.platform, lock.base.digest or lock.base.reference),
            make=partial(_entries, name, lock.base, False),
            programs=(programs,) if programs else (),
            libraries=(libraries,),
            includes=(includes,),
        )
        found.append(links)
        if is_cross(target):
            copies = partial(_entries, name, lock.base, True)
            holds, inputs = (f"copies of the base's {name}",), (links.inputs, "copies")
            found.append(Part("toolchain", holds, inputs, copies, build_only=True))
    return found


def _entries(
    name: str, pin: BasePin, copy: bool, workbench: Workbench, stage: Path
) -> Iterator[Entry]:
    target = workbench.target
    base = _Base(pin, workbench, stage)
    top = target.system.top
    if name == "cuda":
        if not base.tree.find(_CUDA):
            log.warning("the base has no /%s, so only its loader can find CUDA", _CUDA)
        elif not copy:
            yield Entry(f"{top}/cuda", link=f"/{_CUDA}")
        else:
            yield from base.copy(f"{_CUDA}/include", f"{top}/cuda/include", re.compile(".+"))
            yield from base.copy(f"{_CUDA}/lib64", f"{top}/cuda/lib", _CUDA_TO_LINK_WITH)
            yield Entry(f"{top}/cuda/lib64", link="lib")
        return
    for folder in _FOLDERS[name]:
        place, wanted = f"{top}/{folder.path}", re.compile(folder.wanted)
        if not (theirs := base.folder_with(re.compile(folder.marker))):
            if folder.path.endswith("lib") or (folder.for_compilers and target.compiles):
                log.warning("the base has no file for <root>/%s", folder.path)
            continue
        files = list(filter(wanted.fullmatch, base.tree.names(theirs)))
        if not copy:
            yield from (Entry(f"{place}/{file}", link=f"/{theirs}/{file}") for file in files)
        elif folder.for_compilers:
            yield from base.copy(theirs, place, wanted)
        # A base with no development packages lacks the names that a linker asks for.
        for file in files:
            if (named := re.fullmatch(r"(.+\.so)\.\d+", file)) and named[1] not in files:
                yield Entry(f"{place}/{named[1]}", link=file)


class _Base:
    def __init__(self, pin: BasePin, workbench: Workbench, stage: Path) -> None:
        system = workbench.target.system
        image = sources.base_image(pin, system, workbench.store)
        self.tree = Overlay()
        for layer in image.layers:
            self.tree.add_layer(layer.path, tar_index.members(layer.path))
        searched = (image.env.get(name, "") for name in (system.library_variable, "PATH"))
        usual = (f"/usr/{kind}/{system.machine}-linux-gnu" for kind in ("lib", "include"))
        self._first = ":".join([*searched, *usual, "/usr/lib64", "/usr/include"]).split(":")
        self._blanks = (stage / str(number) for number in count())

    def folder_with(self, marker: re.Pattern[str]) -> str | None:
        """The folder that has such a file: the one that the base would use, or else the first."""
        paths = (path.rpartition("/") for path in self.tree.nodes)
        having = {
            folder
            for folder, _, file in paths
            if marker.fullmatch(file)
            and not _NEVER.search(folder)
            and self.tree.find(f"{folder}/{file}")
        }
        first = (self.tree.find(folder.strip("/")) for folder in self._first if folder)
        return next((folder for folder in first if folder in having), min(having, default=None))

    def copy(self, folder: str, to: str, wanted: re.Pattern[str]) -> Iterator[Entry]:
        """A folder's wanted files and folders. A link stays one if it leads to one of those."""
        real = self.tree.find(folder)
        for file in filter(wanted.fullmatch, self.tree.names(real) if real else ()):
            if not (path := self.tree.find(f"{real}/{file}")):
                continue
            parent, _, name = path.rpartition("/")
            if parent == real and name != file and wanted.fullmatch(name):
                yield Entry(f"{to}/{file}", link=name)
            elif not self.tree.is_folder(path):
                yield Entry(f"{to}/{file}", self._extract(path), mode=FILE)
            elif not f"{real}/".startswith(f"{path}/"):
                yield from self.copy(path, f"{to}/{file}", wanted)

    def _extract(self, path: str) -> Path:
        layer, member = self.tree.nodes[path]
        assert layer
        with layer.open("rb") as tar, (copy := next(self._blanks)).open("wb") as out:
            tar.seek(member.offset_data)
            for start in range(0, member.size, CHUNK):
                out.write(tar.read(min(CHUNK, member.size - start)))
        return copy
