import hashlib
import json

import pytest

from support.plans import layer_of
from trtstack.errors import BadInput
from trtstack.layers.image_config import ImageSettings, assemble
from trtstack.oci import layout
from trtstack.platforms import LINUX_64


def image_with(folder, text):
    layer = layer_of(folder / f"{text}.tar", {"file": text})
    return assemble(LINUX_64, None, [layer], ImageSettings(()))


def tags(folder):
    manifests = json.loads((folder / "index.json").read_text())["manifests"]
    return [manifest["annotations"]["io.containerd.image.name"] for manifest in manifests]


def test_a_rebuild_replaces_its_own_image_and_keeps_others(tmp_path, store):
    out = tmp_path / "oci"
    for text in ("first", "second"):
        layout.write(image_with(tmp_path, text), "trtstack/a:linux", out, store.link)
    blobs = list((out / "blobs/sha256").iterdir())
    assert len(blobs) == 3
    assert all(hashlib.sha256(blob.read_bytes()).hexdigest() == blob.name for blob in blobs)
    layout.write(image_with(tmp_path, "third"), "trtstack/b:linux", out, store.link)
    assert tags(out) == ["trtstack/a:linux", "trtstack/b:linux"]
    assert all(blob.exists() for blob in blobs)


def test_a_folder_of_other_things_is_left_alone(tmp_path, store):
    image = image_with(tmp_path, "first")
    with pytest.raises(BadInput, match="not an OCI layout"):
        layout.write(image, "trtstack/a:linux", tmp_path, store.link)
    assert [path.name for path in tmp_path.iterdir()] == ["first.tar"]
