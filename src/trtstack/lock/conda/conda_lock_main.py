"""conda-lock's own command line, with a repodata cache that outlasts the run.

Run it with `python -m`, and the arguments `CACHE ARGUMENTS...`. conda-lock has no option for
this: it gives each run an empty cache, and so downloads and parses the whole channel every time.
"""

import gc
import sys


def main() -> None:
    gc.disable()  # Most of a short run is imports, whose objects all stay alive.
    from conda_lock import invoke_conda  # type: ignore[import-untyped]
    from conda_lock.conda_lock import main as conda_lock  # type: ignore[import-untyped]

    invoke_conda.CONDA_PKGS_DIRS = sys.argv.pop(1)
    conda_lock()


if __name__ == "__main__":
    main()
