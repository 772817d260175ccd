import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from trtstack.redaction import Purpose, holds_credential, redact

TOKEN = "tk-0123456789abcdefghij"
SIGNED = f"https://me:pw@h.example/t/{TOKEN}/a?sig=1#top"
SECRET = "Ж"
"""Every made-up secret is full of it, and nothing else holds it."""


@pytest.mark.parametrize(
    ("purpose", "text", "left"),
    [
        (Purpose.MESSAGE, SIGNED, "https://h.example/t/***/a?..."),
        (Purpose.MESSAGE, f"no `{SIGNED}`: 401", "no `https://h.example/t/***/a?...`: 401"),
        (Purpose.MESSAGE, "http://me:p w@h.example/a b?sig=c d", "http://h.example/a b?..."),
        (Purpose.MESSAGE, "ssh://me:p? w@h.example/a", "ssh://h.example/a"),
        (Purpose.MESSAGE, "https://h.example?to=a@b&sig=1", "https://..."),
        (Purpose.MESSAGE, "pull 'me:pw@h.example:5000/a'", "pull 'h.example:5000/a'"),
        (Purpose.MESSAGE, f"h.example/t/{TOKEN}/a", "h.example/t/***/a"),
        (Purpose.SOLVER_OUTPUT, SIGNED, "https://h.example/t/***/a?..."),
        (Purpose.SOLVER_OUTPUT, "no h.example/t/short/a", "no h.example/t/***/a"),
        (Purpose.SOLVER_OUTPUT, "s3://me:pw@h.example/t/a.b fails", "s3://h.example/t/*** fails"),
        (Purpose.IMAGE_NAME, "me:p w@h.example/A@sha256:0", "h.example/A@sha256:0"),
        (Purpose.REQUEST, SIGNED, f"https://h.example/t/{TOKEN}/a?sig=1#top"),
        (Purpose.REQUEST, "https://h.example?to=a@b", "https://h.example?to=a@b"),
        (Purpose.CONDA_LOCK, "https://me:pw@h.example/t/x/a/t/b", "https://h.example/a/t/b"),
        (Purpose.IMPORTED, f"https://me@h.example/a/t/{TOKEN}/t/b", "https://h.example/a/t/b"),
        (Purpose.SBOM, SIGNED, "https://h.example/t/***/a"),
        (Purpose.SBOM, "https://h.example/t/a.zip", "https://h.example/t/a.zip"),
        (Purpose.SBOM, "ssh://git:pw@h.example/a", "ssh://git@h.example/a"),
    ],
)
def test_what_each_purpose_leaves(purpose, text, left):
    assert redact(text, purpose) == left


@pytest.mark.parametrize(
    "text",
    [
        "https://h.example:8443/a@b/c.zip",
        "git@h.example:team/a.git",
        "/srv/t/mirror/a@b/c?.zip",
        "h.example/base:1@sha256:00",
        "tool @ file:///srv/tool",
        "is https://h.example down? Ask ops@h.example.",
    ],
)
def test_a_message_with_no_secret_is_unchanged(text):
    assert redact(text) == text
    assert redact(text, Purpose.REQUEST) == text


def secrets(alphabet):
    return st.text(alphabet, max_size=6).map(lambda text: SECRET + SECRET.join(text) + SECRET)


@st.composite
def addresses(draw):
    scheme = draw(st.sampled_from(["http", "https", "HTTPS", "git+https", "ssh", "socks5"]))
    parts = [
        f"{scheme}://",
        draw(st.just("") | secrets("a1:@%?#!$&'()*+,;=").map("{}@".format)),
        draw(st.sampled_from(["h.example", "localhost:8080", "[::1]"])),
        draw(st.sampled_from(["", "/conda"])),
    ]
    if "http" in scheme.lower():
        parts.append(draw(st.just("") | secrets("a1-_.").map("/t/{}".format)))
        parts.append(draw(st.sampled_from(["", "/noarch/a.conda"])))
        parts.append(draw(st.just("") | secrets("a1=&@:/%?").map("?{}".format)))
    return "".join(parts)


@seed(12)
@settings(max_examples=1000, deadline=None)
@given(
    addresses(),
    addresses(),
    st.sampled_from(["{}", "{} {}", "no `{}`, nor ({}).", "url='{}'\n{}: 401", "a {},{}"]),
)
def test_no_secret_is_left_in_a_message(first, second, message):
    assert SECRET not in redact(message.format(first, second))


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("HTTPS://token@h.example/a", True),
        ("ssh://me:pw@h.example/a", True),
        (f"https://h.example/t/{TOKEN}/a", True),
        ("ssh://git@h.example/a", False),
        ("https://h.example/t/a@b?sig=1", False),
    ],
)
def test_a_credential_is_told_from_a_user_or_a_path(text, holds):
    assert holds_credential(text) is holds
