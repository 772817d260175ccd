"""`diff`."""

from dataclasses import replace

import pytest

from support.cli import trtstack
from support.repos import git, make_repo
from trtstack.lock import locking
from trtstack.lock.diff.changes import Change, lock_changes
from trtstack.manifest.load import load_stack


def changes(outcome, number=0):
    return {
        (c["kind"], c["name"]): (c["old"], c["new"])
        for c in outcome.json["diffs"][number]["changes"]
    }


@pytest.fixture
def committed(workspace):
    """A workspace in a subfolder of a repository."""
    workspace.slim(cuda="12.9").lock(offline=True)
    make_repo(workspace.root.parent, {})
    return workspace


def test_two_stacks_differ_in_pins_and_settings(tmp_path):
    flags = ["--stack", "trt10.13-cu13.0-thor", "--against", "trt10.13-cu12.9", "--json"]
    found = changes(trtstack("diff", *flags, cwd=tmp_path))
    assert found["component", "cuda"] == ("12.9", "13.0")
    assert found["setting", "gpu_archs"] == ("[80, 90, 120]", "[110]")
    assert "aarch64" in found["archive", "tensorrt"][1]
    assert found["wheel", "nvidia-cuda-runtime"][0] is None
    assert ("commit", "oss") not in found


def test_a_lock_differs_from_its_last_commit_by_default(committed):
    assert committed.run("diff").stdout == "No differences.\n"
    committed.slim().lock(offline=True)
    lines = committed.run("diff").stdout.splitlines()
    assert lines[0] == "app (linux) against HEAD: 0 changed, 0 added, 5 removed"
    assert lines[2].split() == ["component", "cuda", "12.9", "-"]


def test_a_git_hooks_variables_do_not_hide_the_repository(committed):
    assert committed.run("diff", env={"GIT_DIR": ".git"}).stdout == "No differences.\n"


def test_a_renamed_stack_is_one_added_and_one_removed(committed):
    git(committed.root, "tag", "v1")
    committed.manifest.rename(committed.manifest.with_stem("other"))
    committed.run("lock")
    done = committed.run("diff", "--against", "v1", "--json")
    assert [each["stack"] for each in done.json["diffs"]] == ["other", "app"]
    assert changes(done, 0)["component", "cuda"] == (None, "12.9")
    assert changes(done, 1)["component", "cuda"] == ("12.9", None)


def test_markdown_keeps_text_as_text(committed):
    (committed.root / "old.yaml").write_text("{extends: app, env: {A: '<b>|`x`'}}", "utf-8")
    committed.run("lock", "--stack", "old.yaml")
    lines = committed.run("diff", "--against", "old.yaml", "--markdown").stdout.splitlines()
    assert lines[2:] == [
        "| kind | name | old | new |",
        "| --- | --- | --- | --- |",
        r"| setting | env.A | \<b\>\|\`x\` | - |",
    ]


def test_a_stale_lock_is_compared_with_a_warning(committed):
    assert (
        "is stale: conda: added jq" in committed.slim(cuda="12.9", conda=["jq"]).run("diff").stderr
    )


@pytest.mark.parametrize("against", ["--against=nope", "--against=--output=x"])
def test_what_is_neither_a_stack_nor_a_revision_is_bad_input(committed, against):
    assert "is no git revision" in committed.run("diff", against, status=2).stderr


def test_the_same_version_with_other_bytes_shows(tmp_path):
    stack = load_stack("rtx1.4-cu12.9", tmp_path)
    old = locking.current(stack, stack.targets[0])
    wheel = old.wheels[0]
    new = replace(old, wheels=(replace(wheel, sha256="f" * 64), *old.wheels[1:]))
    assert lock_changes(old, new) == [
        Change("wheel", wheel.name, f"1.4.0.76 ({wheel.sha256[:12]})", f"1.4.0.76 ({'f' * 12})")
    ]
