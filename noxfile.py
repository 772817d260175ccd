"""Checks and tests. `nox` runs what CI runs; `nox -s quick` is for daily work."""

import sys

import nox

nox.options.sessions = ["lint", "tests"]
nox.options.default_venv_backend = "uv|virtualenv"

PYTEST = ("pytest", "-n", "2", "--dist", "loadfile")


def install(session: nox.Session) -> None:
    # Without bytecode, each of the many commands that tests start would compile its imports.
    compiled = ["--compile-bytecode"] if session.venv_backend == "uv" else []
    session.env.update({"UV_SYSTEM_CERTS": "1", "PYTHONDONTWRITEBYTECODE": None})
    session.install(*compiled, "-r", "requirements.txt", "-e", ".")


@nox.session(reuse_venv=True)
def lint(session: nox.Session) -> None:
    """Style, types, the direction of imports, and the freshness of locks and Dockerfiles."""
    install(session)
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports")
    session.run("invoke", "lock", "--check")
    session.run("invoke", "render", "--check")


@nox.session(reuse_venv=True)
def quick(session: nox.Session) -> None:
    """The tests that download and build nothing."""
    install(session)
    session.run(*PYTEST, "-m", "not slow and not extended", *session.posargs)


@nox.session(reuse_venv=True)
def tests(session: nox.Session) -> None:
    """Those too that build real images."""
    install(session)
    session.run(*PYTEST, "-m", "not extended", "--durations", "15", *session.posargs)


@nox.session(reuse_venv=True)
def extended(session: nox.Session) -> None:
    """What is too long for CI: PyTorch, cross builds, and the whole fault test."""
    install(session)
    session.run(*PYTEST, "-m", "extended", *session.posargs)


@nox.session(reuse_venv=True)
def golden(session: nox.Session) -> None:
    """Record the golden digests again. A closed image format's may not move."""
    install(session)
    session.run("python", "scripts/refresh_golden.py", *session.posargs)


@nox.session(reuse_venv=True)
def benchmark(session: nox.Session) -> None:
    """Our builds against a conventional Dockerfile. Needs Docker and a quiet machine."""
    install(session)
    session.run("python", "-m", "benchmarks", *session.posargs)


@nox.session(python=False)
def pin(session: nox.Session) -> None:
    """Pin our own dependencies in requirements.txt. Add `-- --upgrade` to move them."""
    session.run(
        *(
            sys.executable,
            "-m",
            "uv",
            "pip",
            "compile",
            "pyproject.toml",
            "--extra",
            "dev",
            "--quiet",
        ),
        *("--universal", "--python-version", "3.11", "--no-header", "--no-annotate"),
        *("--output-file", "requirements.txt", *session.posargs),
    )
