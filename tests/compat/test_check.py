import re
import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from support.cli import trtstack
from support.manifests import findings_of, target_of, write
from support.needs import REPO
from trtstack.compat import facts
from trtstack.compat.check import check_target, require
from trtstack.errors import BadInput, Failed
from trtstack.manifest.load import load_stack, stack_names

WRONG = "tensorrt: 8.5, cuda: 12.1, python: 3.12, toolchain: {gcc: 14}"


def test_public_bug_reports_get_their_findings():
    cases = yaml.safe_load((REPO / "tests/compat/bug_reports.yaml").read_text("utf-8"))
    missed = []
    for case in cases:
        target = target_of(yaml.safe_dump(case["manifest"]))
        findings, expect = check_target(target, case.get("gpu"), case.get("driver")), case["expect"]
        if expect["severity"] == "none":
            right = all(finding.severity != "error" for finding in findings)
        else:
            right = any(
                f.severity == expect["severity"] and set(expect["components"]) <= set(f.components)
                for f in findings
            )
        missed += [] if right else [(case["id"], findings)]
    assert cases and missed == []


@pytest.mark.parametrize("name", stack_names(REPO))
def test_a_shipped_stack_passes(name):
    findings = [f for target in load_stack(name, REPO).targets for f in check_target(target)]
    assert [finding for finding in findings if finding.severity == "error"] == []


def test_all_findings_come_at_once_with_one_working_combination():
    errors = [finding for finding in findings_of(WRONG) if finding.severity == "error"]
    assert [finding.rule for finding in errors] == ["tensorrt-cuda", "tensorrt-python", "cuda-gcc"]
    assert len({finding.fix for finding in errors}) == 1


@pytest.mark.parametrize(
    ("situation", "fix"),
    [
        (("cuda: 11.3, gpu_archs: 89",), "has `cuda: 11.8`."),
        (("tensorrt: 10.13, cuda: 12.9", "V100"), "has `tensorrt: 10.4.0.26`."),
        (("cuda: 12.9, gpu_archs: 86", "T4"), "has `gpu_archs: [75, 86]`."),
        (("tensorrt: 10.13, cuda: 12.9, gpu_archs: [61, 120]",), "has `gpu_archs: [120]`."),
        (("cuda: 13.0", None, "570.124.06"), "580.65.06 or later. Or set `cuda: 12.8`."),
    ],
)
def test_the_fix_changes_little(situation, fix):
    assert findings_of(*situation)[0].fix.endswith(fix)


@settings(max_examples=60)
@given(
    st.fixed_dictionaries(
        {
            "tensorrt": st.sampled_from([release.version for release in facts.releases()]),
            "cuda": st.sampled_from(facts.toolkits()),
        },
        optional={
            "python": st.sampled_from(["3.6", "3.9", "3.13"]),
            "cudnn": st.sampled_from(["7.6", "8.9", "9.13"]),
            "gpu_archs": st.lists(st.sampled_from([61, 75, 89, 120]), min_size=1),
            "toolchain": st.just({"gcc": "14", "cmake": "3.10"}),
            "oss": st.just({"ref": "v10.8.0"}),
        },
    ),
    st.sampled_from([None, "GTX 1080", "A100", "RTX 5090"]),
)
def test_following_a_fix_clears_every_error_and_warning(keys, gpu):
    def faults():
        return [f for f in check_target(target_of(yaml.dump(keys)), gpu) if f.severity != "info"]

    for key, inner, value in re.findall(
        r"`(\w+)\.?(\w*): (.*?)`", faults()[0].fix if faults() else ""
    ):
        value = yaml.load(value, yaml.BaseLoader)
        keys = {**keys, key: {**keys[key], inner: value} if inner else value}
    assert faults() == []


def test_a_waiver_keeps_the_finding_as_info_and_only_that_one():
    findings = {f.rule: f for f in findings_of(WRONG + ", waive: {cuda-gcc: patched, cuda-gc: x}")}
    assert findings["cuda-gcc"].severity == "info"
    assert "waived: patched" in findings["cuda-gcc"].message
    assert findings["tensorrt-cuda"].severity == "error"
    assert "toolchain.gcc" not in findings["tensorrt-cuda"].fix
    assert findings["waive"].fix == "Did you mean `cuda-gcc`?"


def test_require_raises_every_error():
    with pytest.raises(Failed, match=r"(?s)tensorrt-cuda.*tensorrt-python.*cuda-gcc"):
        require(target_of(f"{{{WRONG}}}"))


@pytest.mark.parametrize(("gpu", "driver"), [("RTX 6000", None), (None, "12.4"), (None, "new")])
def test_an_ambiguous_gpu_or_a_wrong_driver_is_bad_input(gpu, driver):
    with pytest.raises(BadInput, match=r"^--gpu: " if gpu else "is not a driver's version"):
        findings_of("cuda: 12.9", gpu, driver)


def test_the_task(tmp_path):
    write(tmp_path, {"stacks/a.yaml": "cuda: 12.1\ntargets: {linux: {}, new: {cuda: 12.9}}"})
    assert "a (linux): ok" in trtstack("check", cwd=tmp_path).stdout
    (finding,) = trtstack("check", "--gpu", "5090", "--json", cwd=tmp_path, status=1).json[
        "findings"
    ]
    assert list(finding) == ["rule", "severity", "components", "message", "fix", "source"]
    assert finding["components"] == ["cuda", "gpu"]
    assert finding["message"].startswith("a (linux): ")


def test_check_loads_no_heavy_library(tmp_path):
    argv = [sys.executable, "-Ximporttime", "-m", "trtstack", "check", "--stack", "trt10.13-cu12.9"]
    log = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "yaml" in loaded
    assert not loaded & {"httpx", "docker", "hvac", "onnx", "numpy", "rattler", "jinja2", "rich"}
