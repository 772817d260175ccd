"""What makes a lock stale, decided with no network."""

import re
import shutil
import subprocess
import sys

import pytest

from support.indexes import wheel
from trtstack.errors import BadInput, Failed
from trtstack.lock import local_files, locking


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"python": "3.11"}, "python: was 3.12, is now 3.11"),
        ({"conda": ["zstd", "jq"]}, "conda: added jq"),
        ({"conda": []}, "conda: removed zstd"),
        ({"pip": ["six"]}, "pip: added six"),
        ({"pip_exclude": ["six"]}, "pip_exclude"),
        ({"cuda": "12.9"}, "cuda: was not set"),
        ({"role": "devel"}, "role"),
        ({"channels": ["ours", "conda-forge"]}, "channels"),
        ({"toolchain": {"gcc": "12"}}, "toolchain: added gcc 12"),
        ({"builds": [{"name": "plugin", "path": "."}]}, "compiles"),
        ({"archives": [{"name": "a", "url": "https://example.invalid/a.zip"}]}, "archives"),
        ({"targets": {"windows": None, "linux": {"base": "ubuntu:24.04"}}}, "base"),
    ],
)
def test_a_new_request_is_stale_and_says_why(workspace, keys, reason):
    workspace.slim(conda=["zstd"]).lock(offline=True)
    workspace.slim(**{"conda": ["zstd"], **keys})
    assert reason in workspace.reasons()[0]


@pytest.mark.parametrize(
    "keys",
    [
        {"conda": ["tk", "zstd >= 1.5"]},
        {"python": "v3.12"},
        {"gpu_archs": [86], "description": "other", "env": {"A": "b"}, "user": "1000"},
    ],
)
def test_order_spelling_and_image_settings_change_nothing(workspace, keys):
    workspace.slim(conda=["zstd>=1.5", "tk"]).lock(offline=True)
    workspace.slim(**{"conda": ["zstd>=1.5", "tk"], **keys})
    assert workspace.reasons() == []


def on_arm(workspace, version, sms):
    """Cut from the stack for Thor, so that locking needs no solve."""
    cut = dict.fromkeys(("python", "cudnn", "oss", "builds", "pip", "conda"))
    cut["cuda"] = {"version": "12.6", "from": None, "url": "cuda.tar", "sha256": "0" * 64}
    return workspace.write(extends="trt10.13-cu13.0-thor", tensorrt=version, gpu_archs=sms, **cut)


@pytest.mark.parametrize(("before", "after"), [([90], [87]), ([87], [90])])
def test_sm_87_selects_another_archive(workspace, before, after):
    [_, old] = on_arm(workspace, "10.7", before).lock(offline=True).archives
    assert on_arm(workspace, "10.7", [80, *before]).reasons() == []
    refused = workspace.run("build", "--gpu-archs", str(after[0]), "--offline", status=2)
    assert "selects another archive" in refused.stderr
    [reason] = on_arm(workspace, "10.7", after).reasons()
    assert reason.startswith("gpu_archs: ") and old.file in reason
    [_, new] = workspace.lock(offline=True).archives
    assert (".l4t." in new.file, workspace.reasons()) == (after == [87], [])


def test_sm_87_changes_nothing_where_there_is_one_archive(workspace):
    on_arm(workspace, "10.8", [90]).lock(offline=True)
    assert on_arm(workspace, "10.8", [87]).reasons() == []


def test_check_reports_missing_fresh_and_stale_and_writes_nothing(workspace):
    workspace.slim()
    assert (
        workspace.run("lock", "--check", "--json", status=1).json["locks"][0]["status"] == "missing"
    )
    assert not workspace.pins.exists()
    assert "written" in workspace.run("lock").stdout
    assert "fresh" in workspace.run("lock", "--check").stdout
    workspace.slim(conda=["jq"])
    stale = workspace.run("lock", "--check", status=1)
    assert "conda: added jq" in stale.stdout
    assert "trtstack lock" in stale.stderr


def test_locked_refuses_a_stale_lock_and_a_plain_build_mends_it(workspace):
    workspace.slim().lock(offline=True)
    workspace.slim(python=None)
    with workspace.store(offline=True) as store:
        with pytest.raises(Failed, match=r"is stale: python: was 3\.12"):
            locking.ensure(*workspace.pair, store, locked=True)
        assert "python" not in {p.name for p in locking.ensure(*workspace.pair, store).conda}
    assert workspace.reasons() == []


@pytest.mark.parametrize(("times", "fault"), [(0, "lacks openssl"), (2, "has openssl 2 times")])
def test_a_bad_merge_of_the_conda_lock_is_stale(workspace, times, fault):
    workspace.slim().lock(offline=True)
    text = workspace.conda_lock.read_text("utf-8")
    workspace.conda_lock.write_text(
        re.sub(r"- name: openssl\n(  .*\n)+", r"\g<0>" * times, text), "utf-8"
    )
    assert workspace.reasons() == [f"the conda lock {fault}"]


def test_files_from_two_runs_are_stale_and_keep_their_pins(workspace):
    first = workspace.slim().lock(offline=True)
    earlier = workspace.conda_lock.read_bytes()
    workspace.slim(conda=["zstd"]).lock(offline=True)
    workspace.conda_lock.write_bytes(earlier)
    assert "not written together" in workspace.reasons()[0]
    assert workspace.lock(offline=True).conda == first.conda


@pytest.mark.parametrize("large", [False, True])
def test_a_changed_local_archive_is_stale(workspace, monkeypatch, large):
    monkeypatch.setattr(local_files, "_HASH_ONCE_ABOVE", 0 if large else 100)
    archive = workspace.root / "sdk.zip"
    archive.write_bytes(b"one")
    before = workspace.slim(archives=[{"name": "sdk", "url": "../sdk.zip"}]).lock(offline=True)
    archive.write_bytes(b"other")
    assert workspace.reasons() == ["sdk.zip has changed"]
    assert workspace.lock(offline=True).archives[0].sha256 != before.archives[0].sha256
    archive.unlink()
    assert workspace.reasons() == []


def test_a_missing_local_file_is_named(workspace):
    with pytest.raises(BadInput, match=r"absent\.zip is not a file"):
        workspace.slim(archives=[{"name": "sdk", "url": "absent.zip"}]).lock(offline=True)


def test_a_workspace_moves_with_its_local_files(workspace, index, tmp_path):
    file, content = wheel("mine", "1.0")
    (workspace.root / file).write_bytes(content)
    (tmp_path / "outside.zip").write_bytes(b"far")
    archives = [{"name": "far", "url": str(tmp_path / "outside.zip")}]
    workspace.slim(pip=[f"../{file}"], archives=archives).lock()
    text = workspace.pins.read_text("utf-8")
    assert f"path: {file}" in text
    assert tmp_path.name not in text

    moved = type(workspace)(shutil.move(workspace.root, tmp_path / "a" / "b"))
    lock = locking.current(*moved.pair)
    assert lock.wheels[0].path == str(moved.root / file)
    assert lock.archives[0].url == str(tmp_path / "outside.zip")
    (moved.root / file).write_bytes(wheel("mine", "1.0", body="edited = 1")[1])
    assert moved.reasons() == [f"{file} has changed"]
    assert moved.lock().wheels[0].sha256 != lock.wheels[0].sha256


def test_checking_a_lock_does_not_load_the_tables_of_facts():
    code = "import sys, trtstack.lock.locking; print('trtstack.compat.facts' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
