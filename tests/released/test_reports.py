"""`push` goes by the reports that 748c98b wrote."""

import json

from released.workspace import frozen_json, registry


def test_an_image_that_passed_is_pushed(site):
    site.supply_archive()
    site.copy("report-passed", "build/small/linux")
    with registry() as (host, held):
        site.run("push", "--stack", "small", "--target", "linux", "--tag", f"{host}/small:v1")
    digest = frozen_json("report-passed/report.json")["digest"]
    assert json.loads(held["v1"])["config"]["digest"] == digest


def test_an_image_that_failed_is_refused(site):
    site.copy("report-failed", "build/arm/arm")
    with registry() as (host, held):
        args = ["--stack", "arm", "--allow-unvalidated", "--tag", f"{host}/arm:v1"]
        error = site.run("push", *args, status=1)["error"]
    assert "failed validation: libraries" in error["message"]
    assert not held
