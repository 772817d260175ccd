"""Comparisons of dotted versions, where a short one stands for all that it starts."""

import functools
import re


@functools.cache
def parts(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version))


def series(version: str, length: int = 2) -> str:
    """Cut a version to its first numbers: `12.9` for `12.9.1`."""
    return ".".join(version.split(".")[:length])


def major(version: str) -> int:
    return parts(version)[0]


def starts(prefix: str, version: str) -> bool:
    """Whether `version` is one that `prefix` may mean: 10.1 starts 10.1.0.27, and not 10.13."""
    return parts(version)[: len(parts(prefix))] == parts(prefix)


def below(version: str, limit: str) -> bool:
    """Whether `version` is older whatever its missing parts are: 470 is not below 470.57."""
    length = min(len(parts(version)), len(parts(limit)))
    return parts(version)[:length] < parts(limit)[:length]


def within(version: str, first: str, last: str) -> bool:
    return not below(version, first) and not below(last, version)


def minors(first: str, last: str) -> list[str]:
    """List the minor versions in a range: 3.9, 3.10 and 3.11 for `3.9` and `3.11`."""
    return [f"{major(first)}.{minor}" for minor in range(parts(first)[1], parts(last)[1] + 1)]
