import json

import pytest

from trtstack.store.blobs import key_name

pytestmark = pytest.mark.slow
CONTENT = b"compiled " * 200_000


def compile_it(out):
    out.write(CONTENT)


def must_not_run(_out):
    pytest.fail("it was made again")


@pytest.fixture
def cache(registry, request):
    return f"{registry.host}/{request.node.name.lower()}"


def test_a_second_store_makes_nothing(registry, cache, new_store):
    made = new_store("first", cache=cache).remember("key", compile_it, shared=True)
    pulled = new_store("second", cache=cache).remember("key", must_not_run, shared=True)
    assert (made.cached, pulled.cached, pulled.path.read_bytes()) == (False, True, CONTENT)
    assert new_store("third", cache=cache).recall("key", shared=True).sha256 == made.sha256
    assert new_store("third", cache=cache).recall("other", shared=True) is None


def test_a_reopened_store_keeps_its_cache(cache, new_store):
    new_store("first", cache=cache).remember("key", compile_it, shared=True)
    with new_store("second", cache=cache).reopen() as again:
        assert again.recall("key", shared=True).path.read_bytes() == CONTENT


def test_only_shared_keys_are_shared(registry, cache, new_store):
    store = new_store(cache=cache)
    store.remember("private", compile_it)
    store.remember("key", compile_it, shared=True)
    assert registry.crane("ls", cache) == f"v1-{key_name('key')}"


def test_what_was_built_before_the_cache_fills_it(cache, new_store):
    new_store().remember("key", compile_it, shared=True)
    new_store(cache=cache).recall("key", shared=True)
    assert new_store("second", cache=cache).recall("key", shared=True)


def test_a_cache_that_is_down_is_one_warning(closed, new_store, caplog):
    store = new_store(cache=f"{closed}/cache")
    for key in "abc":
        assert store.remember(key, compile_it, shared=True).path.read_bytes() == CONTENT
    assert [record.levelname for record in caplog.records] == ["WARNING"]
    assert "shared cache" in caplog.text and "refused" in caplog.text


def test_a_read_only_cache_is_one_warning(server, new_store, caplog):
    store = new_store(cache=f"{server.host}/cache")
    for key in "ab":
        store.remember(key, compile_it, shared=True)
    assert caplog.text.count("is not filled") == 1
    assert len([r for r in server.gets() if "/manifests/" in r.path]) == 2


def test_offline_leaves_the_cache_alone(server, new_store):
    new_store(offline=True, cache=f"{server.host}/cache").remember("key", compile_it, shared=True)
    assert server.requests == []


def test_an_entry_that_fails_its_digest_is_made_again(registry, cache, server, new_store, caplog):
    new_store("first", cache=cache).remember("key", compile_it, shared=True)
    tag = f"v1-{key_name('key')}"
    manifest = registry.crane("manifest", f"{cache}:{tag}")
    config, layer = json.loads(manifest)["config"], json.loads(manifest)["layers"][0]
    server.add(f"v2/cache/manifests/{tag}", manifest.encode())
    server.add(
        f"v2/cache/blobs/{config['digest']}", registry.crane("config", f"{cache}:{tag}").encode()
    )
    server.add(f"v2/cache/blobs/{layer['digest']}", b"tampered")
    blob = new_store(cache=f"{server.host}/cache").remember("key", compile_it, shared=True)
    assert (blob.cached, blob.path.read_bytes()) == (False, CONTENT)
    assert "hash mismatch" in caplog.text
