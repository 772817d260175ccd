import gzip
import random

from hypothesis import given
from hypothesis import strategies as st

from trtstack.registry.compression import compress

LAYERS = [{"etc/os-release": b"ID=test"}, {"big": random.Random(1).randbytes(2_500_000)}]


@given(st.lists(st.binary(max_size=2000), max_size=30))
def test_parallel_gzip_is_gzip(chunks):
    assert gzip.decompress(b"".join(compress(chunks, "gzip"))) == b"".join(chunks)
