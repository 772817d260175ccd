"""Finds, before anything large is fetched, all that a build needs and cannot get."""

from collections.abc import Callable, Iterable
from concurrent.futures import wait
from functools import partial

from trtstack.fetch import git
from trtstack.net import urls
from trtstack.net.errors import Refused, Silence, silence_seconds
from trtstack.net.missing import Lack, Missing
from trtstack.pool import Pool
from trtstack.registry import base_images
from trtstack.store.model import Download
from trtstack.store.origins import first_source, lack_of
from trtstack.store.store import Store

_PARALLEL = 16


def require_reachable(
    store: Store,
    downloads: Iterable[Download],
    commits: Iterable[tuple[str, str | None]] = (),
    base: tuple[str, str | None] | None = None,
) -> None:
    """Raise one Unreachable for everything that is neither in the store nor at hand elsewhere."""
    patience = silence_seconds(hurried=True)
    probes: list[tuple[Lack, Callable[[], None]]] = []
    if base:
        probes.append((Lack(base[0]), partial(base_images.probe, store, *base)))
    for repo, commit in commits:
        probes.append((Lack(repo), partial(git.probe, store, repo, commit, 2 * patience)))
    # Vendors' archives go first: they fail most often, and a long list is cut short.
    for download in sorted(dict.fromkeys(downloads), key=_is_package):
        if not store.downloads.find(download):
            probes.append((lack_of(download), partial(_probe, store, download)))

    pool = Pool(_PARALLEL)
    futures = [pool.submit(probe) for _, probe in probes]
    wait(futures, timeout=2.4 * patience)
    lacks: list[Lack] = []
    undecided: list[Lack] = []
    for (lack, _), future in zip(probes, futures, strict=True):
        if not future.done():
            if not future.cancel():
                undecided.append(Lack(f"{lack.what}: no answer yet", lack.by_hand))
        elif isinstance(error := future.exception(), Missing):
            lacks += [found for found in error.lacks if not _only_slow(store, found)]
        elif error:
            raise error
    if lacks:
        raise Missing(lacks + undecided)


def _is_package(download: Download) -> bool:
    return download.url is None or download.url.startswith(urls.CONDA_ALIAS)


def _probe(store: Store, download: Download) -> None:
    def look(place: str) -> None:
        if urls.is_http(place):
            store.network.web.probe(place)
        elif not urls.local_path(place).is_file():
            raise Refused("no such file", fix="Check the path.")

    first_source(store.network, download, look)


def _only_slow(store: Store, lack: Lack) -> bool:
    """A server that answers for other files may still be getting this one from upstream."""
    return any(
        isinstance(error, Silence) and urls.origin(place) in store.network.web.answered
        for place, error in lack.tried
    )
