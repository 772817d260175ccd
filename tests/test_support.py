"""The tests' own manners: what they leave in Docker, and what may be skipped."""

import io
import json
import os
import subprocess
import tarfile
import uuid

import docker
import pytest

from support import needs
from support.docker import LEDGER, building, client, recording, remove_stack


class Images:
    """Tiny images of one stack, made by whoever `api` stands for."""

    def __init__(self, api, stack):
        self.api, self.stack, self.tag = api, stack, f"trtstack/{stack}:linux"

    def dockerfile(self, note):
        return f"FROM scratch\nLABEL trtstack.stack={self.stack}\nLABEL note={note}\n"

    def build(self, note):
        recipe = io.BytesIO(self.dockerfile(note).encode())
        said = self.api.build(fileobj=recipe, decode=True, forcerm=True, rm=True)
        (image_id,) = [message["aux"]["ID"] for message in said if "aux" in message]
        return image_id

    def load(self, note, tagged=False):
        settings = {"Labels": {"trtstack.stack": self.stack, "note": note}}
        members = {
            "config.json": {"os": "linux", "config": settings, "rootfs": {"type": "layers"}},
            "manifest.json": [{"Config": "config.json", "Layers": []}],
        }
        with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as tar:
            for name, value in members.items():
                header, content = tarfile.TarInfo(name), json.dumps(value).encode()
                header.size = len(content)
                tar.addfile(header, io.BytesIO(content))
        image_id = list(self.api.load_image(archive.getvalue()))[-1]["stream"].split()[-1]
        if tagged:
            self.api.tag(image_id, *self.tag.split(":"), force=True)
        return image_id

    def all(self):
        filters = {"label": f"trtstack.stack={self.stack}"}
        return set(self.api.images(quiet=True, all=True, filters=filters))

    def tagged(self):
        return self.api.inspect_image(self.tag)["Id"]


@pytest.fixture
def user():
    needs.need_docker()
    needs.need(LEDGER in os.environ, "the daemon is not on a Unix socket")
    images = Images(client().api, f"manners-{uuid.uuid4().hex[:8]}")
    yield images
    remove_stack(images.stack)
    assert images.all() == set()


def through(variables, user):
    return Images(docker.from_env(environment=variables).api, user.stack)


def test_a_run_removes_its_own_images_and_gives_the_tag_back(user):
    untagged, earlier = user.load("untagged"), user.load("earlier", tagged=True)
    before = user.all()
    with recording() as variables:
        run = through(variables, user)
        run.load("first", tagged=True)
        meanwhile = user.load("meanwhile")
        assert run.load("untagged", tagged=True) == untagged
        assert run.load("second", tagged=True) == user.tagged()
    assert user.all() == before | {meanwhile}
    assert user.tagged() == earlier


def test_a_build_is_the_runs_but_for_the_steps_that_were_there(user):
    kept, before = user.build("kept"), user.all()
    with recording() as variables:
        run = through(variables, user)
        assert run.build("kept") == kept
        assert run.build("gone") in user.all() - before
    assert user.all() == before


def test_what_the_user_tags_meanwhile_stays(user):
    user.load("earlier", tagged=True)
    with recording() as variables:
        adopted = through(variables, user).load("adopted", tagged=True)
        user.api.tag(adopted, f"{user.tag}-mine")
        later = user.load("later", tagged=True)
    assert user.tagged() == later and adopted in user.all()


def test_a_kept_store_keeps_its_images_but_not_the_users_tag(user):
    earlier = user.load("earlier", tagged=True)
    with recording(keep_images=True) as variables:
        made = through(variables, user).load("made", tagged=True)
    assert user.tagged() == earlier and made in user.all()


def test_removing_a_stack_spares_its_earlier_images_and_other_stacks(user, tmp_path):
    earlier, before = user.load("earlier", tagged=True), user.all()
    (tmp_path / "Dockerfile").write_text(user.dockerfile("program"))
    with recording() as variables, pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        with building(user.tag):
            subprocess.run(["docker", "build", "-q", "-t", user.tag, tmp_path], check=True)
        remove_stack("another")
        assert user.tagged() != earlier
        remove_stack(user.stack)
        assert (user.tagged(), user.all()) == (earlier, before)


@pytest.mark.parametrize(
    ("folder", "outcome"), [("elsewhere", pytest.skip.Exception), ("models", pytest.fail.Exception)]
)
def test_ci_skips_a_trained_model_only_where_their_folder_is_absent(
    tmp_path, monkeypatch, folder, outcome
):
    (tmp_path / "shared" / folder).mkdir(parents=True)
    monkeypatch.setattr(needs, "REPO", tmp_path / "clone")
    monkeypatch.setenv("TRTSTACK_TEST_NO_SKIPS", "1")
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="mnist") as raised:
        needs.trained_model("mnist-8.onnx")
    assert raised.type is outcome
