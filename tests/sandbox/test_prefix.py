import pytest

from trtstack import platforms
from trtstack.errors import BadInput
from trtstack.sandbox.model import Invocation
from trtstack.sandbox.prefix import prefix_sandbox


@pytest.mark.parametrize("platform", platforms.PLATFORMS.values(), ids=platforms.PLATFORMS)
def test_a_folder_with_no_activation_script_is_refused(tmp_path, platform):
    with pytest.raises(BadInput, match=f"has no {platform.activation}"):
        prefix_sandbox(tmp_path, platform)


def test_a_command_runs_activated_and_without_this_python(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "/elsewhere")
    (tmp_path / "activate.sh").write_text("export ACTIVE=yes\n")
    argv = ["sh", "-c", 'echo "$ACTIVE $GIVEN ${PYTHONPATH-unset} $PWD"; exit 3']

    done = prefix_sandbox(tmp_path, platforms.host()).run(
        Invocation(argv, env={"GIVEN": "too"}, workdir=str(tmp_path))
    )

    assert (done.status, done.stdout) == (3, f"yes too unset {tmp_path}\n")
