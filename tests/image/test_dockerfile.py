import re

import pytest

from support.plans import package, plan_of
from trtstack.image import outputs
from trtstack.image.plan import ImagePlan
from trtstack.lock.model import Lock
from trtstack.lock.pins import BasePin


def on_base(digest):
    return Lock("linux-64", conda=(package("libgcc"),), base=BasePin("ubuntu:24.04", digest))


def test_the_base_is_named_by_digest_or_marked_pending(tmp_path):
    digest = "sha256:" + "0" * 64
    pinned = outputs.render(plan_of(tmp_path, on_base(digest)))
    assert f"FROM ubuntu:24.04@{digest} AS" in pinned and "pending" not in pinned
    pending = outputs.render(plan_of(tmp_path, on_base(None)))
    assert re.search(r"pending.*\nFROM ubuntu:24.04 AS", pending)


def test_rendering_reads_none_of_the_users_files_and_names_no_host_path(tmp_path):
    text = outputs.render(plan_of(tmp_path, files={tmp_path / "not yet there": "/app/x"}))
    assert "# files: /app/x\nADD layers/files.tar /" in text
    assert str(tmp_path) not in text


@pytest.mark.parametrize("name", ["Upper", "检测", "a..b", "upper-"])
def test_any_stack_name_gives_a_tag_of_its_own(tmp_path, name):
    tag = plan_of(tmp_path, name=name).tag
    assert re.fullmatch(r"trtstack/[a-z0-9]+(-[a-z0-9]+)*:linux", tag)
    assert tag != plan_of(tmp_path, name="upper").tag


def test_overrides_get_their_own_tag_and_folder(tmp_path):
    plan = plan_of(tmp_path, gpu_archs=(80, 90))
    other = ImagePlan(plan.stack, plan.target.model_copy(update={"gpu_archs": (86,)}), plan.lock)
    assert (plan.tag, other.tag) == ("trtstack/sample:linux", "trtstack/sample:linux-sm86")
    assert other.folder == tmp_path / "build/sample/linux-sm86"
