import json

import pytest

from trtstack import platforms, process
from trtstack.errors import Failed
from trtstack.fetch import programs
from trtstack.fetch.programs import install as install_program
from trtstack.store.store import Store


def test_every_host_can_solve():
    locked = json.loads(programs.LOCK.read_bytes())["platforms"]
    assert all("micromamba" in locked[name] for name in platforms.PLATFORMS)


@pytest.mark.slow
def test_a_program_is_unpacked_offline_and_again_after_damage(store, tmp_path):
    with Store(tmp_path, offline=True) as private:
        for blob in store.fetch(programs.downloads("bwrap")):
            private.add(blob.path)
        install_program(private, "bwrap").write_bytes(b"damaged")
        again = install_program(private, "bwrap")
        assert process.run([again, "--version"]).stdout.startswith("bubblewrap")


def test_a_host_with_no_package_uses_its_own_program(new_store, tmp_path, monkeypatch):
    monkeypatch.setattr(platforms, "host", lambda: platforms.WIN_64)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Failed, match="no locked package"):
        install_program(new_store(), "bwrap")
    (tmp_path / "bwrap").touch(0o755)
    assert install_program(new_store(), "bwrap") == tmp_path / "bwrap"
