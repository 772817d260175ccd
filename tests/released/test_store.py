"""The store and the bundles that 748c98b wrote."""

from golden.cases import INPUTS
from released.workspace import FROZEN, frozen_json

BUILT = frozen_json("build.json")


def build_offline(site):
    return site.build("small", "--target", "linux", "--offline")


def windows_sources(site):
    """A commit has no hash of its content in the lock, so a store finds it by a key."""
    site.run("context", "--stack", "small", "--target", "windows", "--out", "context")
    return [path.read_bytes() for path in (site.folder / "context").rglob("greeting.cpp")]


def test_a_store_has_every_layer_ready(site):
    site.unpack_store()
    site.cut_off()
    built = build_offline(site)
    assert built["digest"] == BUILT["digest"]
    found = [(layer["digest"], layer["cached"]) for layer in built["layers"]]
    assert found == [(layer["digest"], True) for layer in BUILT["layers"]]


def test_a_store_has_its_commits(site):
    site.unpack_store()
    site.cut_off()
    assert windows_sources(site) == [(INPUTS / "greeter/greeting.cpp").read_bytes()]


def test_gc_keeps_only_the_file_that_was_supplied_by_hand(site):
    site.unpack_store()
    left = site.run("gc", "--max-size", "0")["size"]
    assert left == (INPUTS / "archives/sdk.tar.gz").stat().st_size
    built = site.build("small", "--target", "linux")  # No server has the archive.
    assert built["digest"] == BUILT["digest"]
    assert not any(layer["cached"] for layer in built["layers"])


def test_a_bundle_builds_offline_to_its_digest(site):
    site.cut_off()
    loaded = site.run("bundle", "--load", FROZEN / "linux.bundle")
    assert (loaded["stack"], loaded["target"]) == ("small", "linux")
    assert build_offline(site)["digest"] == BUILT["digest"]


def test_a_bundle_has_its_commits(site):
    site.cut_off()
    site.run("bundle", "--load", FROZEN / "windows.bundle")
    assert windows_sources(site) == [(INPUTS / "greeter/greeting.cpp").read_bytes()]
