"""A bundle from one store builds the same image on an empty one, with no network at all."""

import shutil
import subprocess
from importlib import resources

import pytest

from support.archives import pack
from support.cli import trtstack
from support.fileserver import FileServer
from support.needs import need
from support.plans import plan_of
from support.repos import make_repo
from support.shipping import NATIVE, offer_sdist, report_of, without_docker, write_stack
from support.walkthrough import block, shell
from trtstack.fetch import git
from trtstack.fetch.programs import install as install_program
from trtstack.files import remove_tree
from trtstack.image import bundling
from trtstack.lock.model import Lock
from trtstack.lock.pins import GitPin
from trtstack.store.store import Store

pytestmark = pytest.mark.slow

NO_ROUTE = ("unshare", "--net", "--map-current-user")
PROJECT = {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(tool C)\n"
    "add_executable(tool inner/main.c)\ninstall(TARGETS tool)\n"
}


def repository(folder):
    make_repo(folder / "inner", {"main.c": "int main(void) { return 0; }\n"})
    commit = make_repo(folder / "outer", PROJECT, {"inner": "../inner"})
    return (folder / "outer").as_uri(), commit


def carried_over(here, there):
    """Bundle and build here; then build there. Returns the digest, and the report from there."""
    can = shutil.which("unshare") and not subprocess.run([*NO_ROUTE, "true"]).returncode
    need(can, "network namespaces are not allowed")
    shell(block("offline.md", "--out mine"), here)
    built = trtstack("build", "--no-validate", "--json", cwd=here, env=without_docker(here)).json
    remove_tree(here / "build")
    here.rename(there)
    env = without_docker(there) | {"TRTSTACK_HOME": str(there / "store")}
    trtstack("build", "--locked", "--offline", cwd=there, env=env, wrapper=NO_ROUTE, status=3)
    shell(block("offline.md", "--load mine"), there, env, wrapper=NO_ROUTE)
    report = report_of(there, "mine")
    assert report["digest"] == built["digest"]
    return {check["name"] for check in report["checks"] if check["status"] == "passed"}


def test_packages_archives_models_and_the_base_travel(tmp_path, registry):
    trtstack("context", "--stack", "rtx1.4-cu12.9", "--out", "root", cwd=tmp_path)
    base, _ = registry.add_image("base:1", [tmp_path / "root/layers/base.tar"])
    pack(tmp_path / "sdk.tar.gz", {"readme": b"sdk"})
    model = resources.files("trtstack.validate") / "data" / "mnist.onnx"
    with FileServer() as server:
        write_stack(
            tmp_path / "here",
            "mine",
            linux={"base": base},
            archives=[{"name": "sdk", "url": server.add("sdk.tgz", tmp_path / "sdk.tar.gz").url}],
            validate={"mnist": {"url": server.add("own.onnx", model.read_bytes()).url}},
        )
        passed = carried_over(tmp_path / "here", tmp_path / "there")
    assert passed >= {"versions", "libraries", "mnist-build", "yolov5-build"}


def test_a_commit_and_our_programs_travel(tmp_path, store):
    repo, commit = repository(tmp_path / "git")
    lock = Lock("linux-64", commits=(GitPin("tool", repo, "main", commit),))
    plan = plan_of(tmp_path, lock, builds=[{"name": "tool", "repo": repo, "ref": "main"}])
    plan.stack.path.write_text("{}")
    bundling.write(plan, store, tmp_path / "bundle")
    remove_tree(tmp_path / "git")
    with Store(tmp_path / "empty", offline=True) as empty:
        bundling.load(tmp_path / "bundle", empty)
        assert b"int main" in git.snapshot(empty, repo, commit).path.read_bytes()
        assert all(install_program(empty, name).is_file() for name in ("bwrap", "micromamba"))


@pytest.mark.extended
def test_sources_and_sdists_compile_there_to_the_same_bytes(tmp_path):
    here = tmp_path / "here"
    here.mkdir()
    repo, _ = repository(tmp_path / "git")
    with FileServer() as server:
        write_stack(
            here,
            "mine",
            tensorrt=None,
            cuda=None,
            toolchain={"gcc": "13"},
            builds=[{"name": "tool", "repo": repo, "ref": "main"}],
            pip=[offer_sdist(server, here, "sdistnative", NATIVE)],
            validate={"commands": [{"name": "tool", "run": "tool && ! command -v gcc"}]},
        )
        trtstack("fetch", cwd=here)
        remove_tree(tmp_path / "git")
        assert "tool" in carried_over(here, tmp_path / "there")
