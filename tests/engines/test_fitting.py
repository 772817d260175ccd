"""Whether an engine fits a stack, and between which releases a model stops building."""

import pytest

from support.manifests import target_of
from trtstack.engines.boundaries import TargetRows, find_boundaries
from trtstack.engines.fitting import require_fitting
from trtstack.engines.record import EngineRecord, write_record
from trtstack.engines.row import Row
from trtstack.errors import BadInput, Failed
from trtstack.files import sha256_file
from trtstack.lock.model import Lock
from trtstack.tensorrt.providers import install_of

TARGET = target_of("{tensorrt: 10.13, cuda: 12.9, gpu_archs: [86]}")
LOCK = Lock("linux-64", {"tensorrt": "10.13.3.9"})
H100 = {"name": "H100", "sm": 90}


@pytest.fixture
def engine(tmp_path):
    def make(**changes):
        (path := tmp_path / "a.engine").write_bytes(b"an engine")
        fields = {"model": "a.onnx", "model_sha256": "", "engine_sha256": sha256_file(path)}
        fields |= {"tensorrt": "10.13.3.9", "flavor": "full", "platform": "linux-64"}
        write_record(path, EngineRecord(**fields | {"gpu": {"name": "A10", "sm": 86}} | changes))
        return path

    return make


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"tensorrt": "10.13.0.35"}, "built with TensorRT 10.13.0.35, and the stack has"),
        ({"tensorrt": "10.14.1", "options": {"flags": ["version_compatible"]}}, "10.14.1"),
        ({"flavor": "rtx"}, "built with TensorRT-RTX"),
        ({"platform": "win-64"}, "built on win-64"),
        ({"gpu": H100}, "is for H100 (SM 90), and gpu_archs has SM 86"),
        ({"engine_sha256": "0"}, "not the file that its record describes"),
    ],
)
def test_a_misfit_is_refused(engine, changes, said):
    with pytest.raises(Failed) as refusal:
        require_fitting([engine(**changes)], TARGET, LOCK)
    assert said in refusal.value.message


def test_compatibility_flags_and_other_programs_files_pass(engine):
    flags = {"flags": ["ampere_plus", "version_compatible"]}
    path = engine(tensorrt="10.0.1.6", gpu=H100, options=flags)
    assert require_fitting([path], TARGET, LOCK) is None
    record = path.with_name("a.engine.json")
    record.write_bytes(record.read_bytes()[:-9])
    with pytest.raises(BadInput, match="is not JSON"):
        require_fitting([path], TARGET, LOCK)
    record.write_text('{"labels": []}')
    assert require_fitting([path], TARGET, LOCK) is None


ROWS = {
    "passes": Row("m", "built", size=1, max_error=0.1),
    "unmeasured": Row("m", "built", size=1),
    "off": Row("m", "failed", size=1, max_error=9),
    "unparsed": Row("m", "failed"),
    "idle": Row("m", "not_run"),
}


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        (
            {"10.13": "unparsed", "10.9": "passes", "10.14": "unparsed"},
            [("stops building", "10.13")],
        ),
        ({"8.6": "passes", "10.0": "idle", "10.1": "off"}, [("stops passing", "10.1")]),
        (
            {"8.5": "unparsed", "8.6": "off", "10.0": "passes"},
            [("starts building", "8.6"), ("starts passing", "10.0")],
        ),
        ({"8.5": "off", "8.6": "unmeasured"}, []),
    ],
)
def test_the_first_release_that_differs_is_named(outcomes, expected):
    tables = [
        TargetRows(version, install_of(TARGET, {"tensorrt": version}), [ROWS[outcome]])
        for version, outcome in outcomes.items()
    ]
    assert [(one.change, one.target) for one in find_boundaries(tables)] == expected
