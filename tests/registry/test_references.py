import random

import pytest

from trtstack.errors import BadInput
from trtstack.registry import references

LAYERS = [{"etc/os-release": b"ID=test"}, {"big": random.Random(1).randbytes(2_500_000)}]


@pytest.mark.parametrize(
    ("text", "url", "tag"),
    [
        ("ubuntu", "https://docker.io/library/ubuntu", "latest"),
        ("nvidia/cuda:12.9.1-base", "https://docker.io/nvidia/cuda", "12.9.1-base"),
        ("index.docker.io/ubuntu:24.04", "https://docker.io/library/ubuntu", "24.04"),
        ("localhost/a/b", "https://localhost/a/b", "latest"),
        ("http://builder:5000/a:1", "http://builder:5000/a", "1"),
    ],
)
def test_references_are_read_as_docker_reads_them(text, url, tag):
    assert references.parse(text) == references.Reference(url, tag, None)


def test_a_bad_reference_is_refused_without_its_password():
    with pytest.raises(BadInput, match=r"^'r\.example/app' is not"):
        references.parse("user:secret@r.example/app")


def test_docker_hub_has_several_names(new_store):
    network = new_store(mirrors={"registry-1.docker.io": "https://m.example/v2/hub/"}).network
    assert references.repository_urls(network, references.parse("ubuntu:24.04")) == [
        "https://m.example/hub/library/ubuntu",
        "https://docker.io/library/ubuntu",
    ]
