"""The tasks, flags and JSON fields of 748c98b are all still there. Later ones may join them."""

import inspect

import pytest

from released import surface
from released.workspace import frozen_json
from trtstack import cli

RELEASED = frozen_json("surface.json")


def test_the_package_exports_what_it_did():
    assert set(RELEASED["all"]) <= set(cli.__all__) <= set(dir(cli))


@pytest.mark.parametrize("name", RELEASED["tasks"])
def test_a_task_keeps_its_flags(name):
    released, now = RELEASED["tasks"][name], surface.tasks()[name]
    for flag, was in released["flags"].items():
        assert flag in now["flags"], f"{name} has lost --{flag}"
        has = now["flags"][flag]
        kept = [spelling for spelling in has["spellings"] if spelling in was["spellings"]]
        assert has | {"spellings": kept} == was, flag
    assert now["positional"][: len(released["positional"])] == released["positional"]


@pytest.mark.parametrize("name", RELEASED["tasks"])
def test_a_python_caller_passes_the_same_arguments(name):
    released, now = RELEASED["tasks"][name], surface.tasks()[name]
    assert now["parameters"][: len(released["parameters"])] == released["parameters"]
    signature = inspect.signature(cli.namespace.tasks[name].body)
    for arguments in (released["positional"], released["parameters"]):
        bound = signature.bind("context", *arguments)
        assert [*bound.arguments][1:] == arguments


def test_each_task_with_json_has_its_fields_recorded():
    with_json = {name for name, task in RELEASED["tasks"].items() if "json" in task["flags"]}
    assert with_json <= RELEASED["json"].keys() == surface.JSON_CALLS.keys()


@pytest.mark.parametrize("call", RELEASED["json"])
def test_json_keeps_its_fields(site, call):
    if "small" in surface.JSON_CALLS[call]:
        site.unpack_store()
    assert surface.lost_fields(RELEASED["json"][call], surface.json_fields(site, call)) == []


@pytest.mark.parametrize(
    ("now", "lost"),
    [
        ({"rows": [{"size": 2.5, "gpu": "A100", "more": 1}], "notes": [], "new": 1}, []),
        ({"rows": [{"bytes": 1, "gpu": None}], "notes": []}, [".rows[].size is gone"]),
        (
            {"rows": [{"size": "1", "gpu": 1}], "notes": []},
            [".rows[].size was number, and is text"],
        ),
        ({"rows": [{"size": 1}]}, [".rows[].gpu is gone", ".notes is gone"]),
    ],
    ids=["added", "renamed", "retyped", "removed"],
)
def test_only_additions_are_no_loss(now, lost):
    released = surface.fields({"rows": [{"size": 1, "gpu": None}], "notes": ["a"]})
    assert surface.lost_fields(released, surface.fields(now)) == lost
