import pytest

from support.cli import trtstack
from support.docker import remove_stack
from support.engines import dense_model
from support.needs import need_docker
from support.sources import edit
from support.walkthrough import block, shell


@pytest.mark.slow
def test_the_tutorial(tmp_path, request):
    need_docker()
    request.addfinalizer(lambda: remove_stack("demo"))
    steps = (
        block("tutorial.md", "trtstack new"),
        block("tutorial.md", "trtstack check"),
        block("tutorial.md", "trtstack build"),
        block("tutorial.md", "trtstack run"),
        block("tutorial.md", "docker run"),
    )
    _, checked, built, ran, _ = (shell(step, tmp_path) for step in steps)
    assert "cannot parse a plugin's node" in checked
    rows = [line.split()[:2] for line in built.splitlines()]
    assert ["gpu-archs", "passed"] in rows and ["yolov5-build", "passed"] in rows
    assert "sm_89" in ran

    with (tmp_path / "plugins/demo/soft_clip.cu").open("a") as source:
        source.write("int edited = 1;\n")
    again = trtstack("build", "--stack", "demo", "--no-validate", "--json", cwd=tmp_path)
    assert [layer["name"] for layer in again.json["layers"] if not layer["cached"]] == ["plugin"]
    assert "100% tests passed" in shell(block("tutorial.md", "trtstack dev"), tmp_path)

    # Next, an engine. It is built with the project's library loaded, if that is to have plugins.
    manifest = tmp_path / "stacks/demo.yaml"
    edit(manifest, "test: true", "test: true, plugins: SoftClip")
    entry = f"{{name: dense, model: {dense_model(tmp_path / 'dense.onnx', batch=1)}}}"
    edit(manifest, "targets:", f"engines: [{entry}]\ntargets:")
    record = trtstack("run", "--", "cat", "/opt/trtstack/engines/dense.engine.json", cwd=tmp_path)
    assert list(record.json["plugins"]) == ["libsoft_clip.so"]
    assert record.json["options"]["gpu_archs"] == [89]
