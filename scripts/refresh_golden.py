"""Record the golden digests again. tests/golden/README.md has the rules."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPO / "tests"))

from golden import cases, records  # noqa: E402
from golden.refresh import Goldens, Refused  # noqa: E402

REVISION_FILE = REPO / "src/trtstack/layers/open_format_revision.txt"
CASES = {case.name: case for case in cases.CASES}


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=CASES, help="only this stack")
    parser.add_argument(
        "--format", action="append", type=int, choices=cases.HEADERS, help="only this image format"
    )
    parser.add_argument(
        "--accept-keys", action="store_true", help="take new store keys in a closed format"
    )
    parser.add_argument("--python", default=sys.executable, help="the Python of another trtstack")
    return parser.parse_args()


def refresh(asked, scratch):
    if not cases.ON_RECORDING_PLATFORM:
        raise Refused("the goldens are those of a linux-64 machine")
    downloads = Path(os.environ.get("TRTSTACK_TEST_HOME", scratch / "downloads")).resolve()
    trtstack = cases.Program(asked.python)

    def build(image_format, name):
        print(f"building {name} in image format {image_format}", flush=True)
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            return cases.build(CASES[name], image_format, Path(folder), downloads, trtstack)

    goldens = Goldens(list(CASES), build, records.RECORDED, REVISION_FILE)
    names = asked.case or goldens.names
    for image_format in asked.format or cases.HEADERS:
        if image_format != cases.OPEN_FORMAT:
            goldens.refresh_closed(image_format, names, asked.accept_keys)
        elif revision := goldens.refresh_open(image_format, names):
            print(f"bytes moved under an unchanged key, so {REVISION_FILE.name} is now {revision}")


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory(prefix="trtstack-golden-") as scratch:
            refresh(arguments(), Path(scratch))
    except Refused as reason:
        sys.exit(f"refused: {reason}")
