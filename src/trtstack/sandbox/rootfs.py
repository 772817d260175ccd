"""Writes an image's files into a folder."""

import os
import shutil
import tarfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from trtstack.errors import Failed
from trtstack.files import CHUNK
from trtstack.oci.image import Layer
from trtstack.oci.overlay import Overlay


def unpack(layers: Iterable[Layer], root: Path) -> None:
    """Fill the empty folder `root`. Layers are stacked first, so no write goes through a link."""
    overlay = Overlay()
    tars: dict[Path | None, tarfile.TarFile] = {}
    written: dict[tarfile.TarInfo, Path] = {}
    with ExitStack() as stack:
        for layer in layers:
            tars[layer.path] = stack.enter_context(tarfile.open(layer.path, "r:"))
            overlay.add_layer(layer.path, tars[layer.path])
        for path, (holder, member) in overlay.nodes.items():
            place = root / path
            if member.isdir() and path:
                place.mkdir()
                place.chmod(member.mode & 0o1777 | 0o700)
            elif member.issym():
                place.symlink_to(member.linkname)
            elif member.islnk():
                raise Failed(f"the image lacks {member.linkname}, to which /{path} is a hard link")
            elif member in written:
                os.link(written[member], place)
            elif member.isfile():
                content: IO[bytes] = tars[holder].extractfile(member)  # type: ignore[assignment]
                with place.open("xb") as out:
                    shutil.copyfileobj(content, out, CHUNK)
                place.chmod(member.mode & 0o777 | 0o400)
                os.utime(place, (member.mtime, member.mtime))
                written[member] = place
