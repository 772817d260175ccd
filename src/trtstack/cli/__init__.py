"""The tasks and their output: the only place that prints or exits."""

from trtstack.cli.tasks import namespace

__all__ = ["namespace"]
