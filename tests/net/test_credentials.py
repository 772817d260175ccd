import base64
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trtstack.errors import Unreachable
from trtstack.net import urls
from trtstack.store.model import Download

BEARER = {"bearer": "env:FILES_TOKEN"}


def basic(pair):
    return "Basic " + base64.b64encode(pair.encode()).decode()


def sent(server):
    return {request.path: request.headers.get("Authorization") for request in server.requests}


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("FILES_TOKEN", "s3cret\n")


@pytest.mark.parametrize(
    ("url", "covered"),
    [
        ("https://files.example.com/team/a.tar", True),
        ("https://FILES.example.com:443/team/x/../a.tar", True),
        ("https://files.example.com/team", True),
        ("https://files.example.com/team-b/a.tar", False),
        ("https://files.example.com/team/../other/a.tar", False),
        ("https://files.example.com/team/%2e%2e/other/a.tar", False),
        ("https://files.example.com/team/..%5Cother/a.tar", False),
        ("http://files.example.com/team/a.tar", False),
        ("https://files.example.com:8443/team/a.tar", False),
        ("https://files.example.com.example.net/team/a.tar", False),
        ("https://files.example.com@example.net/team/a.tar", False),
        ("https://example.net/https://files.example.com/team/", False),
    ],
)
def test_a_prefix_covers_only_what_is_under_it(url, covered):
    for prefix in ("https://files.example.com/team", "https://files.example.com/team/"):
        assert (urls.remainder(url, prefix) is not None) == covered


@given(st.text("ab.:@/?#%-08", max_size=12))
def test_no_suffix_makes_a_prefix_cover_another_host(suffix):
    import httpx

    url = f"https://a.example{suffix}"
    if urls.remainder(url, "https://a.example") is not None:
        assert (httpx.URL(url).host, httpx.URL(url).port) == ("a.example", None)


def test_the_longest_prefix_wins_and_others_get_nothing(new_store, server, monkeypatch):
    monkeypatch.setenv("PASSWORD", "pä:ss")
    inner = {"user": "ci", "password": "env:PASSWORD"}
    store = new_store(credentials={f"{server.url}/a/b": inner, f"{server.url}/a/": BEARER})
    store.fetch(server.add(path, path.encode()) for path in ("a/1", "a/b/2", "ab/3"))
    assert sent(server) == {"/a/1": "Bearer s3cret", "/a/b/2": basic("ci:pä:ss"), "/ab/3": None}


def test_a_credential_follows_no_redirect_out_of_its_prefix(new_store, new_server):
    server, cdn = new_server(), new_server()
    download = replace(cdn.add("a.tar", b"a"), url=f"{server.url}/private/1")
    hops = {"/private/1": "2", "/private/2": "/public/3", "/public/3": f"{cdn.url}/a.tar"}
    server.replies = {
        path: (302, {"Location": to, "Set-Cookie": "id=1"}) for path, to in hops.items()
    }
    new_store(credentials={f"{server.url}/private/": BEARER}).get(download)
    assert list(sent(server).values()) == ["Bearer s3cret", "Bearer s3cret", None]
    assert not {"Authorization", "Cookie"} & set(cdn.requests[0].headers)


def test_netrc_serves_its_own_machine_only(new_store, server, home):
    (home / ".netrc").write_text("default login all password everywhere\n")
    new_store().get(server.add("first", b"1"))
    (home / ".netrc").write_text("machine 127.0.0.1 login ci password pw\n")
    new_store().get(server.add("second", b"2"))
    assert sent(server) == {"/first": None, "/second": basic("ci:pw")}


def test_netrc_follows_no_redirect_to_another_port(new_store, new_server, home):
    (home / ".netrc").write_text("machine 127.0.0.1 login ci password pw\n")
    server, other = new_server(), new_server()
    download = other.add("a.tar", b"a")
    server.replies["/a.tar"] = (302, {"Location": download.url})
    new_store().get(replace(download, url=f"{server.url}/a.tar"))
    assert (sent(server), sent(other)) == ({"/a.tar": basic("ci:pw")}, {"/a.tar": None})


def test_a_broken_netrc_is_not_quoted(new_store, server, home, caplog):
    (home / ".netrc").write_text("machine 127.0.0.1 login ci password two s3cret\n")
    new_store().get(server.add("a", b"a"))
    assert "cannot be parsed" in caplog.text and "s3cret" not in caplog.text


def test_a_password_in_pips_index_url_stays_on_its_host(new_store, new_server, monkeypatch, caplog):
    caplog.set_level("DEBUG")
    index, cdn = new_server(authorization=basic("ci:s3/cret")), new_server()
    monkeypatch.setenv("PIP_INDEX_URL", f"http://ci:s3%2Fcret@{index.host}/simple")
    wheels = [index.add("a.whl", b"a"), cdn.add("b.whl", b"b")]
    index.add("simple/p/", "".join(f'<a href="{wheel.url}">' for wheel in wheels).encode())
    new_store().fetch(replace(wheel, url=None, project="p") for wheel in wheels)
    with pytest.raises(Unreachable) as raised:
        new_store().get(Download("absent.whl", "1" * 64, project="p"))
    assert sent(cdn) == {"/b.whl": None}
    assert "cret" not in raised.value.message + caplog.text


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("", "FILES_TOKEN is not set"),
        ("s3cret\nx", "line break"),
        ("s3cret", "with the credential"),
    ],
)
def test_a_bad_credential_is_explained_and_not_shown(
    new_store, new_server, monkeypatch, value, message
):
    monkeypatch.setenv("FILES_TOKEN", value)
    server = new_server(authorization="Bearer another")
    with pytest.raises(Unreachable, match=message) as raised:
        new_store(credentials={server.url: BEARER}).get(server.add("a.tar", b"a"))
    assert "s3cret" not in raised.value.message


def test_vault_is_asked_only_for_a_download_that_needs_it(new_store, new_server, monkeypatch):
    vault, server = new_server(), new_server()
    monkeypatch.setenv("VAULT_ADDR", vault.url)
    monkeypatch.setenv("VAULT_TOKEN", "token")
    known = server.add("private/known", b"known")
    new_store().get(known)
    store = new_store(credentials={f"{server.url}/private": {"bearer": "vault:kv/files#token"}})
    store.fetch([known, server.add("public", b"public")])
    assert vault.requests == []
    with pytest.raises(Unreachable, match="has no secret kv/files"):
        store.fetch([server.add(f"private/{n}", bytes(n)) for n in range(3)])
    assert len(vault.requests) == 1
