from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trtstack.errors import BadInput
from trtstack.manifest.settings import Credential, Settings, load_settings

CLEAN = """\
mirrors:
  https://vendor.example/: [https://files.example.com/vendor/, ./saved]
  docker.io: registry.example.com/hub
credentials:
  https://files.example.com/: {bearer: "vault:secret/ci/files#token"}
  registry.example.com: {user: ci, password: "env:PASSWORD"}
indexes:
  torch: https://files.example.com/torch/
cache: registry.example.com:5000/trtstack/cache
vault: {address: "https://vault.example.com", role: ci}
"""


def load(folder, text, encoding="utf-8"):
    (folder / "trtstack.yaml").write_bytes(text.encode(encoding))
    return load_settings(folder)


def test_every_key(tmp_path):
    settings = load(tmp_path, CLEAN)
    assert settings.mirrors == {
        "https://vendor.example/": ("https://files.example.com/vendor/", str(tmp_path / "saved")),
        "https://docker.io": ("https://registry.example.com/hub",),
    }
    login = Credential(user="ci", password="env:PASSWORD")
    assert settings.credentials["https://registry.example.com"] == login
    assert (settings.cache, settings.vault.role) == (
        "registry.example.com:5000/trtstack/cache",
        "ci",
    )


def test_other_ways_to_type_it(tmp_path):
    typed = CLEAN.replace('"env:PASSWORD"', "{env: PASSWORD}").replace('"vault:', '"Vault: /')
    assert load(tmp_path, typed.replace("\n", "\r\n"), "utf-16") == load(tmp_path, CLEAN)


def test_no_file_and_empty_keys_are_the_defaults(tmp_path):
    assert load_settings(tmp_path) == load(tmp_path, "mirrors:\ncache:\n# none\n") == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nmirror: {}", ":2: unknown key `mirror`; did you mean `mirrors`"),
        ("credentials:\n  a.example: {bearer: s3cret}", ":2:.*does not belong in this file"),
        ("credentials:\n  a.example: {user: ci, password: s3cret}", "does not belong"),
        ("credentials:\n  a.example: {bearer: vault:kv/ci #token\n  }", "MOUNT/PATH#FIELD"),
        ("credentials:\n  a.example: {user: ci}", "`user` and `password`"),
        ("credentials:\n  https://*.example/: {bearer: env:A}", "expected a URL"),
        ("mirrors:\n  a.example: [https://ci:s3cret@b.example/]", ":2: the URL holds a credential"),
        ("mirrors:\n  https://ci:s3cret@a.example: b.example", ":2: the URL holds a credential"),
        ("mirrors:\n  a.example: htps://b.example", "expected a URL"),
        ("mirrors:\n  a.example: https://b.example, https://c.example", "expected a URL"),
        ("mirrors:\n  a.example: https://b.example/ https://c.example", "expected a URL"),
        ("mirrors: [https://b.example]", "expected a mapping"),
        ("cache: registry.example.com/cache:latest", "with no tag"),
        ("cache: team/cache", "HOST/REPOSITORY"),
    ],
)
def test_a_fault_is_named_and_no_secret_is_quoted(tmp_path, text, message):
    with pytest.raises(BadInput, match=message) as raised:
        load(tmp_path, text)
    assert "s3cret" not in raised.value.message


def test_two_files_are_ambiguous(tmp_path):
    (tmp_path / "trtstack.yml").touch()
    with pytest.raises(BadInput, match="both"):
        load(tmp_path, "")


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text(":/@[]{}#, \n-a$", max_size=4))
def test_no_edit_ends_in_a_traceback(tmp_path_factory, at, removed, typed):
    with suppress(BadInput):
        edited = load(tmp_path_factory.mktemp("edited"), CLEAN[:at] + typed + CLEAN[at + removed :])
        assert all("://" in prefix or "@" in prefix for prefix in edited.credentials)
