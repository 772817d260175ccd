import pytest

from support.repos import make_repo
from trtstack.errors import Unreachable
from trtstack.fetch import git
from trtstack.fetch.preflight import require_reachable
from trtstack.net import tool_settings
from trtstack.store.model import Download

DIGEST = "sha256:" + "2" * 64


def test_everything_unreachable_is_named_at_once_and_nothing_is_fetched(new_store, server, closed):
    downloads = [
        server.add("good.tar", b"good"),
        Download("trt.tar", "1" * 64, url=f"{closed}/trt.tar"),
        Download("gone.tar", None, url=f"{server.url}/gone.tar"),
        Download("login.zip", None, url=f"{server.url}/login.zip", login=True),
        Download("own.tar", None, url="/no/such/own.tar"),
    ]
    base = (f"{closed.removeprefix('http://')}/cuda:12", DIGEST)
    with pytest.raises(Unreachable, match="6 inputs") as raised:
        require_reachable(new_store(), downloads, [(f"{closed}/oss.git", "3" * 40)], base)
    message = raised.value.message
    for expected in (base[0], DIGEST, f"{closed}/oss.git", "3" * 40, "1" * 64):
        assert expected in message
    for download in downloads[1:]:
        assert download.url in message and f"fetch --file {download.file}" in message
    assert message.count("by hand: ") == 6 and "good.tar" not in message
    assert server.gets("/good.tar") == []


def test_what_the_store_has_needs_no_source(new_store, server, closed, tmp_path):
    store, commit = new_store(), make_repo(tmp_path / "repo", {"a": "1"})
    git.snapshot(store, str(tmp_path / "repo"), commit)
    download = server.add("a.tar", b"a")
    store.get(download)
    require_reachable(store, [download], [(f"{closed}/oss.git", commit)])
    assert len(server.requests) == 1


def test_a_mirror_a_busy_server_and_one_without_head_are_reachable(new_store, server, closed):
    server.add("mirror/a.tar", b"a")
    server.replies["/busy.tar"] = (503,)
    server.replies["/signed.tar"] = lambda request: (403 if request.method == "HEAD" else 206,)
    places = [f"{closed}/a.tar", f"{server.url}/busy.tar", f"{server.url}/signed.tar"]
    downloads = [Download("file", "1" * 64, url=url) for url in places]
    server.faults["/v2/cuda/manifests/12"] = ["429"] * 9
    store = new_store(mirrors={closed: f"{server.url}/mirror"})
    require_reachable(store, downloads, base=(f"{server.host}/cuda:12", None))
    assert {r.path for r in server.requests} > {"/mirror/a.tar", "/busy.tar", "/signed.tar"}


def test_a_silent_server_is_unreachable_unless_it_answers_for_others(
    new_store, server, monkeypatch
):
    monkeypatch.setattr(tool_settings, "_HURRIED_SECONDS", 1)
    monkeypatch.setenv("TRTSTACK_TIMEOUT", "1")
    silent, store = server.add("silent.tar", b"a"), new_store()
    server.replies["/silent.tar"] = lambda _: (server.closing.wait() and 503,)
    store.network.web  # noqa: B018 (its imports would use up the short wait)
    with pytest.raises(Unreachable, match="did not answer in time"):
        require_reachable(store, [silent])
    require_reachable(store, [silent, server.add("quick.tar", b"b")])
