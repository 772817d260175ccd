import pytest

from support.cli import trtstack
from support.manifests import write
from trtstack import platforms
from trtstack.cli.selection import all_targets, one_target
from trtstack.cli.tasks import Run
from trtstack.errors import BadInput

BOTH = "description: Two.\ngpu_archs: 80\ntargets: {windows: {}, linux: {}}"


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    write(tmp_path, {"stacks/both.yaml": BOTH})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(platforms, "host", lambda: platforms.LINUX_64)


def test_the_only_stack_and_the_hosts_target_are_the_default(monkeypatch):
    assert one_target(Run())[1].name == "linux"
    assert one_target(Run(None, "windows"))[1].platform == "win-64"
    monkeypatch.setattr(platforms, "host", lambda: platforms.WIN_64)
    assert one_target(Run())[1].name == "windows"
    monkeypatch.setattr(platforms, "host", lambda: platforms.LINUX_AARCH64)
    with pytest.raises(BadInput, match="no target for this machine"):
        one_target(Run())


def test_overrides_change_the_target_and_not_the_stack():
    stack, target = one_target(Run("both", None, "RTX 4090;86", "ubuntu:24.04"))
    assert (target.gpu_archs, target.base) == ((86, 89), "ubuntu:24.04")
    assert stack.targets[1].gpu_archs == (80,)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("both", "mac"), "no target `mac`"),
        (("both", None, "fast"), "--gpu-archs: "),
        (("both", None, ""), "--gpu-archs is empty"),
        (("both", None, None, "a\nRUN b"), "--base: "),
    ],
)
def test_bad_flags(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        one_target(Run(*arguments))


def test_several_stacks(tmp_path):
    write(tmp_path, {"stacks/one.yml": "python: 3"})
    names = [(stack.name, target.name) for stack, target in all_targets(Run(None, "linux"))]
    assert names == [("both", "linux"), ("one", "linux")]
    assert len(all_targets(Run())) == 3
    with pytest.raises(BadInput, match="several stacks"):
        one_target(Run())


def test_an_empty_folder_selects_no_shipped_stack(tmp_path):
    (tmp_path / "stacks/both.yaml").unlink()
    with pytest.raises(BadInput, match="no --stack"):
        all_targets(Run())


def test_list_gives_ci_the_workspaces_own_stacks(tmp_path):
    assert trtstack("list", "--json", cwd=tmp_path).json == {
        "stacks": [
            {"stack": "both", "target": "windows", "platform": "win-64", "description": "Two."},
            {"stack": "both", "target": "linux", "platform": "linux-64", "description": "Two."},
        ]
    }
    assert "rtx1.4-cu12.9" in trtstack("list", cwd=tmp_path).stdout


def test_list_shows_the_shipped_stacks_in_an_empty_folder(tmp_path):
    (tmp_path / "stacks/both.yaml").unlink()
    rows = trtstack("list", "--json", cwd=tmp_path).json["stacks"]
    assert ("rtx1.4-cu12.9", "linux") in [(row["stack"], row["target"]) for row in rows]


def test_an_unknown_stack_is_bad_input(tmp_path):
    error = trtstack("check", "--stack", "boht", "--json", cwd=tmp_path, status=2).json["error"]
    assert "Did you mean `both`?" in error["fix"]
