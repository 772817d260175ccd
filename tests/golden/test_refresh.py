"""What `nox -s golden` records and refuses, with a stand-in for the packer."""

import pytest

from golden import records
from golden.refresh import Goldens, Refused

CLOSED, OPEN = 1, 2
NAMES = ("one", "two")


class Packer:
    """Packs `content` under a key of `inputs`, and in the open format also of the revision."""

    def __init__(self, folder):
        self.content = dict.fromkeys(NAMES, "old")
        self.inputs = "inputs"
        self.reads_revision = True
        self.goldens = Goldens(NAMES, self.build, folder, folder / "revision.txt")
        self.goldens.revision_file.write_text("7\n")

    @property
    def revision(self):
        return self.goldens.revision_file.read_text()

    def build(self, image_format, name):
        key = f"{name} {self.inputs}"
        if image_format == OPEN and self.reads_revision:
            key += f" {int(self.revision)}"
        content = self.content[name]
        return {"layers": {"base": {"digest": content, "keys": [key], "files": {"etc/a": content}}}}

    def recorded(self, image_format, name="one"):
        layer = records.read(image_format, name, self.goldens.folder)["layers"]["base"]
        return layer["digest"], *layer["keys"]


@pytest.fixture
def packer(tmp_path):
    packer = Packer(tmp_path)
    packer.goldens.refresh_closed(CLOSED, NAMES)
    packer.goldens.refresh_open(OPEN, NAMES)
    return packer


def test_with_no_change_the_first_records_stay(packer):
    packer.goldens.refresh_closed(CLOSED, NAMES)
    assert packer.goldens.refresh_open(OPEN, NAMES) is None
    assert packer.recorded(CLOSED) == ("old", "one inputs")
    assert packer.recorded(OPEN) == ("old", "one inputs 7")
    assert packer.revision == "7\n"


def test_a_closed_format_refuses_other_bytes_under_the_same_key(packer):
    packer.content["two"] = "new"
    with pytest.raises(Refused) as refusal:
        packer.goldens.refresh_closed(CLOSED, NAMES)
    for words in ("changed etc/a", "under an unchanged store key", "Image format 1 is closed"):
        assert words in str(refusal.value)
    assert packer.recorded(CLOSED, "two") == ("old", "two inputs")
    assert packer.revision == "7\n"


def test_a_closed_format_refuses_other_bytes_even_under_an_accepted_key(packer):
    packer.content["two"], packer.inputs = "new", "more"
    with pytest.raises(Refused, match="Its bytes may never change"):
        packer.goldens.refresh_closed(CLOSED, NAMES, accept_keys=True)
    assert packer.recorded(CLOSED, "one") == ("old", "one inputs")


def test_a_closed_format_takes_other_keys_only_when_told_to(packer):
    packer.inputs = "more"
    with pytest.raises(Refused, match=r"(?s)would go cold.*--accept-keys"):
        packer.goldens.refresh_closed(CLOSED, NAMES)
    assert packer.recorded(CLOSED) == ("old", "one inputs")
    packer.goldens.refresh_closed(CLOSED, NAMES, accept_keys=True)
    assert packer.recorded(CLOSED) == ("old", "one more")


def test_the_open_format_raises_its_revision_and_records_every_case(packer):
    packer.content["one"] = "new"
    assert packer.goldens.refresh_open(OPEN, ["one"]) == 8
    assert packer.revision == "8\n"
    assert packer.recorded(OPEN, "one") == ("new", "one inputs 8")
    assert packer.recorded(OPEN, "two") == ("old", "two inputs 8")
    assert packer.goldens.refresh_open(OPEN, NAMES) is None


def test_the_open_format_keeps_its_revision_where_the_key_moved_too(packer):
    packer.content["one"], packer.inputs = "new", "more"
    assert packer.goldens.refresh_open(OPEN, NAMES) is None
    assert packer.recorded(OPEN) == ("new", "one more 7")


def test_the_open_format_refuses_a_key_that_leaves_the_revision_out(packer):
    packer.reads_revision = False
    packer.goldens.refresh_open(OPEN, NAMES)
    packer.content["one"] = "new"
    with pytest.raises(Refused, match=r"one/base moved.*Make the revision a part of that key"):
        packer.goldens.refresh_open(OPEN, NAMES)
    assert packer.revision == "7\n"
    assert packer.recorded(OPEN) == ("old", "one inputs")


def test_a_build_that_fails_leaves_the_revision_as_it_was(packer):
    packer.content = {"one": "new"}
    with pytest.raises(KeyError, match="two"):
        packer.goldens.refresh_open(OPEN, ["one"])
    assert packer.revision == "7\n"
