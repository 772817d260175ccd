"""The `trtstack` program: the same tasks as `invoke` runs in a checkout."""

import sys

from invoke.exceptions import ParseError
from invoke.program import Program

from trtstack.cli.dispatch import report_error
from trtstack.cli.tasks import namespace
from trtstack.errors import BadInput


class _Program(Program):
    def print_version(self) -> None:
        from importlib.metadata import version  # noqa: PLC0415 (importlib.metadata)

        print(f"trtstack {version('trtstack')}")

    def parse_tasks(self) -> None:
        try:
            super().parse_tasks()
        except ParseError as error:
            fix = "`trtstack --list` names the tasks, and `trtstack TASK --help` their flags."
            report_error(BadInput(str(error), fix), as_json="--json" in self.argv)
            sys.exit(BadInput.exit_status)


def main(argv: list[str] | None = None) -> None:
    _Program(name="trtstack", binary="trtstack", namespace=namespace).run(argv)
