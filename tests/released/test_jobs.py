"""Jobs that 748c98b wrote, and what its runner brought back. Results fit one job's id alone."""

import json

import pytest

from released.workspace import ENGINE_OPTIONS, FROZEN, frozen_json


@pytest.mark.parametrize(
    ("frozen", "task"),
    [("validate-job-of-rtx", ["validate"]), ("engines-job", ["engines", *ENGINE_OPTIONS])],
    ids=["validate", "engines"],
)
def test_the_same_flags_write_the_same_job(site, frozen, task):
    site.run(*task, "--stack", "rtx", "--job-out", "job")
    written = json.loads((site.folder / "job/job.json").read_bytes())
    assert written == frozen_json(f"{frozen}/job.json")


def test_engines_takes_the_results(site):
    results = site.copy("engines-job/results")
    args = ["--stack", "rtx", *ENGINE_OPTIONS, "--results", results, "--out", "out"]
    (row,) = site.run("engines", *args)["engines"]

    step = frozen_json("engines-job/results/results.json")["steps"]["model0-build"]
    assert (row["status"], row["build_seconds"]) == ("built", step["seconds"])
    engine = (site.folder / "out/tiny.engine").read_bytes()
    assert engine == (FROZEN / "engines-job/results/model0.engine").read_bytes()


@pytest.mark.slow
def test_validate_takes_the_results(real_site):
    results = real_site.copy("validate-job/results")
    judged = real_site.run("validate", "--stack", "real", "--results", results)

    released = frozen_json("validate.json")
    assert judged["digest"] == released["digest"]
    checks = {check["name"]: check for check in judged["checks"]}
    passed = [check["name"] for check in released["checks"] if check["status"] == "passed"]
    assert {name: checks[name]["status"] for name in passed} == dict.fromkeys(passed, "passed")
    assert checks["where"]["detail"] == "elsewhere"  # On this machine it prints "here".
