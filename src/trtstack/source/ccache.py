"""The object cache that a sandbox's compilers share."""

from collections import Counter
from pathlib import Path

from trtstack.files import input_key
from trtstack.layers.plan import LayerPlan
from trtstack.sandbox.model import Mount
from trtstack.store.store import Store

_PLACE = "/ccache"
_COMPILERS = ("toolchain", "cross-tools", "cuda")


def mount(store: Store) -> Mount:
    return Mount(store.folder("ccache"), _PLACE, writable=True)


def variables(plan: LayerPlan) -> dict[str, str]:
    compilers = [recipe.key for recipe in plan.builder if recipe.name.startswith(_COMPILERS)]
    return {
        "CCACHE_DIR": _PLACE,
        # Every file in an image has the same time, and nvcc is only the first of several programs.
        "CCACHE_COMPILERCHECK": f"string:{input_key(compilers)}",
        # nvcc preprocesses once for each SM and once for the host, and `nvcc -E` shows one pass.
        "CCACHE_DEPEND": "1",
    }


def summary(stats_log: Path) -> str:
    """How many files were compiled, from the file that CCACHE_STATSLOG named."""
    counts = Counter(stats_log.read_text(encoding="utf-8", errors="replace").splitlines())
    compiled = counts["cache_miss"]
    reused = counts["direct_cache_hit"] + counts["preprocessed_cache_hit"]
    return f"compiled {compiled} file{'s' * (compiled != 1)}, and took {reused} from the cache"
