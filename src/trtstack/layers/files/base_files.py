"""What is already in the base, where our own files have to fit in with it."""

import tarfile

from trtstack.layers import scratch
from trtstack.layers.entries import Entry
from trtstack.oci import overlay
from trtstack.oci.image import Image


class BaseFiles:
    def __init__(self, base: Image | None) -> None:
        # The `files` layer's bytes follow from this reading, so an image format fixes it.
        self._tree = overlay.Overlay(literal=True)
        self._is_scratch = base is None
        for layer in base.layers if base else ():
            with tarfile.open(layer.path, "r:") as tar:
                self._tree.add_layer(layer.path, tar)

    def resolve(self, path: str) -> str:
        """`path` through the base's links. A folder written over Ubuntu's /bin would hide it."""
        return overlay.resolve(path, self._tree.link_at)

    def folder(self, path: str) -> Entry | None:
        """The folder with the mode and owner that it has in the base, if it is there."""
        if (node := self._tree.nodes.get(path)) and node.layer:
            return Entry(path, mode=node.member.mode, owner=(node.member.uid, node.member.gid))
        return scratch.FOLDERS.get(path) if self._is_scratch else None

    def text(self, path: str) -> str:
        if self._is_scratch:
            return {"etc/passwd": scratch.PASSWD, "etc/group": scratch.GROUP}.get(path, "")
        if not (node := self._tree.nodes.get(self.resolve(path))) or not node.layer:
            return ""
        with node.layer.open("rb") as tar:
            tar.seek(node.member.offset_data)
            return tar.read(node.member.size).decode(errors="replace")
