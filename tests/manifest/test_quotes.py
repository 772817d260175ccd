"""No-break and zero-width spaces, inside quotes and outside."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given, seed
from hypothesis import strategies as st

from support.manifests import write
from trtstack.errors import BadInput
from trtstack.manifest import yamlfile
from trtstack.manifest.importers.environment import from_environment
from trtstack.manifest.load import load_stack
from trtstack.manifest.settings import load_settings

ODD = "a\u00a0b\u200bc\ufeff\u202f"


def both(folder, text):
    """The stack as typed, and as image format 1 reads it."""
    write(folder, {"stacks/app.yaml": text})
    return load_stack("app", folder), load_stack("app", folder, rewrite_quoted=True)


@pytest.mark.parametrize("quote", "'\"")
@pytest.mark.parametrize(
    ("keys", "value_of"),
    [
        ("env: {A: '%s'}", lambda t: t.env["A"]),
        ("description: '%s'", lambda t: t.description),
        ("waive: {libraries: '%s'}", lambda t: t.waive["libraries"]),
        ("cmd: [echo, '%s']", lambda t: t.cmd[1]),
        ("entrypoint: 'echo %s'", lambda t: " ".join(t.entrypoint[1:])),
        ("workdir: '/%s'", lambda t: t.workdir[1:]),
        ("files: {'%s': /app}", lambda t: next(iter(t.files)).name),
        ("oss: {options: {A: '%s'}}", lambda t: t.oss.options["A"]),
        ("builds: [{name: b, path: '%s'}]", lambda t: t.builds[0].path.name),
        ("archives: [{name: a, url: '%s'}]", lambda t: Path(t.archives[0].url).name),
        ("archives: [{name: a, url: a.zip, lib: '%s'}]", lambda t: t.archives[0].lib[0]),
        ("validate: {commands: ['%s']}", lambda t: t.validation.commands[0].run),
        ("validate: {commands: [[echo, '%s']]}", lambda t: t.validation.commands[0].run[1]),
    ],
)
def test_free_text_keeps_them_in_quotes(tmp_path, keys, value_of, quote):
    typed, rewritten = both(tmp_path, "# 版本's\u200b\n" + keys.replace("'", quote) % ODD)
    assert value_of(typed.targets[0]) == ODD
    assert value_of(rewritten.targets[0]).strip() == "a bc"
    assert typed.ambiguous_quotes == rewritten.ambiguous_quotes == (f"{typed.path}:2",)


@pytest.mark.parametrize(
    "keys",
    [
        "cuda: '_12.9~'",
        "'cuda~': {'~version': '12.~9', from: 'pip~'}",
        "conda: ['numpy_>=2~']\npip: ['onnx~_==_1.16']",
        "gpu_archs: ['RTX_40~90', '8~6']",
        "archives: [{name: 'a~', url: '~https://a.example/a', strip: '1~', sha256: 'pending~'}]",
        "targets: {'linux~': {platform: 'linux-64_', base: 'ubuntu:22.04~'}}",
        "env: {'A~': b_c~}",
        "env:\n__A:_'b\n____c'_# 'd_'",
        "env:\n  A: |\n    'b_c'",
        'env: {A: "b\\~\\c"}',
        "workdir: '~/app'",
        "format: '1~'\nextends: 'rtx1.4-cu12.9~'",
    ],
)
def test_elsewhere_they_mean_nothing(tmp_path, keys):
    def spelled(no_break, zero_width):
        text = keys.replace("_", no_break).replace("~", zero_width)
        return both(tmp_path, text.replace(f"gpu{no_break}archs", "gpu_archs"))

    typed, rewritten = spelled("\u00a0", "\u200b")
    assert typed.targets == rewritten.targets == spelled(" ", "")[0].targets
    assert typed.ambiguous_quotes == ()


def test_an_escape_spells_one_too(tmp_path):
    typed, rewritten = both(tmp_path, 'env: {A: "a\\_b"}\ndescription: "a\\_b"')
    assert typed.targets[0].env == rewritten.targets[0].env == {"A": "a\u00a0b"}
    assert (typed.targets[0].description, rewritten.targets[0].description) == ("a\u00a0b", "a b")
    assert typed.ambiguous_quotes == (f"{typed.path}:2",)


def test_an_ancestors_quotes_are_listed_and_read_alike(tmp_path):
    write(tmp_path, {"stacks/base.yaml": f"env:\n  A: &a # it's\n    !!str '{ODD}'\n  B: *a"})
    typed, rewritten = both(tmp_path, f"extends: base\ncmd: ['{ODD}']")
    assert typed.targets[0].env == {"A": ODD, "B": ODD}
    assert (
        rewritten.targets[0].env == rewritten.parent.targets[0].env == dict.fromkeys("AB", "a bc ")
    )
    assert typed.parent.ambiguous_quotes == (f"{typed.parent.path}:2",)
    assert typed.ambiguous_quotes == (f"{typed.path}:2", f"{typed.parent.path}:2")


def test_a_parent_is_found_as_typed_or_else_tidied(tmp_path):
    write(tmp_path, {"a b/base.yaml": "python: 3.11"})
    child = "extends: '../a\u00a0b/base.yaml'"
    assert [stack.targets[0].python for stack in both(tmp_path, child)] == ["3.11", "3.11"]
    write(tmp_path, {"a\u00a0b/base.yaml": "python: 3.12"})
    assert [stack.targets[0].python for stack in both(tmp_path, child)] == ["3.12", "3.11"]


def test_they_hide_no_credential(tmp_path):
    with pytest.raises(BadInput, match="holds a credential"):
        both(tmp_path, "oss: {repo: 'ht\u200btps:\u200b//me:pw@a.example/a'}")


def test_settings_and_environment_files_are_tidied_throughout(tmp_path):
    environment = f"dependencies: ['numpy\u200b']\nvariables: {{A: '{ODD}'}}"
    write(tmp_path, {"trtstack.yaml": f"vault: {{role: '{ODD}'}}", "env.yml": environment})
    assert load_settings(tmp_path).vault.role == "a bc "
    keys = from_environment(tmp_path / "env.yml").keys
    assert (keys["conda"], keys["env"]) == (["numpy"], {"A": "a bc "})


@seed(12)
@given(
    st.lists(st.text("a #:'\"\\版😀\u00a0\u2007\u200b\u2060", max_size=8)), st.sampled_from("'\"")
)
def test_any_quoted_value_is_remembered(texts, style):
    dumped = yaml.safe_dump({"a": texts}, default_style=style, allow_unicode=True)
    read = yamlfile.parse(dumped, Path("x.yaml"))["a"]
    assert [text.as_typed or text for text in read] == texts
