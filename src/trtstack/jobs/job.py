"""A job: the models, inputs and steps for the runner, written with the runner to one folder."""

import hashlib
import json
import shutil
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from trtstack.files import atomic_folder, input_key, sha256_file
from trtstack.jobs import releases
from trtstack.jobs.runner.job import FORMAT, Document
from trtstack.jobs.subject import Subject

JOB_FILE, START_FILE = "job.json", "run.py"
_START = '''"""A trtstack job. Run it with a Python that has TensorRT: python run.py [RESULTS]

Then take the folder RESULTS (by default, results/ beside this file) back to the machine that wrote
the job, and repeat the command there with --results in place of --job-out.
"""

import sys
from pathlib import Path

folder = Path(__file__).absolute().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(folder))

from runner.main import main

main(folder)
'''


class Job:
    """Gathers steps and files. Nothing may be added once `document` has been read."""

    def __init__(self, subject: Subject, step_timeout: int | None = None) -> None:
        self.subject = subject
        self.steps: list[Document] = []
        self._step_timeout = step_timeout
        self._files: dict[str, Path | bytes] = {}

    def add_file(self, name: str, content: Path | bytes) -> str:
        self._files[name] = content.resolve() if isinstance(content, Path) else content
        return name

    def add_step(self, name: str, kind: str, **details: object) -> str:
        self.steps.append({"name": name, "kind": kind, **details})
        return name

    @cached_property
    def document(self) -> Document:
        """job.json. Its `id` hashes the rest, so results fit no other job.

        Write a new key only where it is not at its default, or earlier results will be refused.
        """
        target, lock = self.subject.target, self.subject.lock
        document = {
            "format": FORMAT,
            "stack": target.stack,
            "target": target.name,
            "digest": self.subject.digest,
            "os": target.system.os,
            "tensorrt": releases.describe_tensorrt(target, lock),
            "libraries": releases.library_names(target, lock),
            "step_timeout": self._step_timeout,
            "steps": self.steps,
            "files": {name: _hash(content) for name, content in self._files.items()},
        }
        return {"id": input_key(document), **document}

    def write(self, folder: Path, place: Callable[[Path, Path], object] = shutil.copyfile) -> None:
        """Write the job and its runner. `place` puts a file that is on disk into the folder."""
        runner = (Path(__file__).parent / "runner").glob("*.py")
        files = self._files | {f"runner/{path.name}": path.read_bytes() for path in runner}
        files[START_FILE] = _START.encode()
        files[JOB_FILE] = json.dumps(self.document, indent=1).encode()
        with atomic_folder(folder, "runner/main.py") as draft:
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                if isinstance(content, bytes):
                    (draft / name).write_bytes(content)
                else:
                    place(content, draft / name)


def _hash(content: Path | bytes) -> str:
    if isinstance(content, Path):
        return sha256_file(content)
    return hashlib.sha256(content).hexdigest()
