"""An engine with the record that 748c98b wrote beside it."""

import shutil

import pytest

from released.workspace import ENGINE_OPTIONS, FROZEN, frozen_json


def doctor(site, stack, engine, status):
    """The findings, but for those about this machine's GPU."""
    findings = site.run("doctor", "--stack", stack, "--engine", engine, status=status)["findings"]
    return [(one["severity"], one["message"]) for one in findings if one["library"] != "gpu"]


def test_doctor_finds_no_fault_in_the_stack_that_built_it(site):
    assert doctor(site, "rtx", FROZEN / "engines/tiny.engine", status=None) == []


def test_doctor_names_the_tensorrt_that_built_it(site):
    ((severity, message),) = doctor(site, "devel", FROZEN / "engines/tiny.engine", status=1)
    assert severity == "error"
    assert "built with TensorRT-RTX 1.4.0.76, and will not load in TensorRT 10.13.3.9" in message


def test_doctor_sees_that_the_engine_is_not_the_recorded_one(site):
    engine = site.copy("engines") / "tiny.engine"
    engine.write_bytes(engine.read_bytes()[:-1])
    ((_, message),) = doctor(site, "rtx", engine, status=1)
    assert "is not the file that its record describes" in message


@pytest.mark.slow
@pytest.mark.skipif(bool(shutil.which("nvidia-smi")), reason="the record is of no GPU")
def test_engines_skips_it_as_unchanged(real_site):
    out = real_site.copy("engines")
    (row,) = real_site.run("engines", "--stack", "real", *ENGINE_OPTIONS, "--out", out)["engines"]
    measured = frozen_json("engines/tiny.engine.json")["results"]
    assert row["status"] == "skipped"
    assert {name: row[name] for name in measured} == measured
