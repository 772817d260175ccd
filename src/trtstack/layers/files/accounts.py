"""The manifest's `user`, in an image's /etc/passwd and /etc/group."""

from trtstack.layers.entries import Entry, text_entry
from trtstack.layers.files.base_files import BaseFiles

HOME = "home/trtstack"
_FIRST_ID = 1000


def account(user: str, below: BaseFiles) -> tuple[list[Entry], tuple[int, int]]:
    """The tables with `user[:group]`, each a name or a number, and its ids."""
    name, _, group = user.partition(":")
    groups, gid = _with_row(below.text("etc/group"), group or name, "")
    users, uid = _with_row(below.text("etc/passwd"), name, f"{gid}::/{HOME}:/bin/sh")
    return [text_entry("etc/group", groups), text_entry("etc/passwd", users)], (int(uid), int(gid))


def _with_row(table: str, name: str, rest: str) -> tuple[str, str]:
    rows = [line.split(":") for line in table.splitlines() if line.count(":") >= 3]
    for row in rows:
        if name in (row[0], row[2]):
            return table, row[2]
    if name.isdigit():
        name, number = f"user{name}", name
    else:
        used = {row[2] for row in rows}
        number = next(str(n) for n in range(_FIRST_ID, 60000) if str(n) not in used)
    lines = [*table.splitlines(), f"{name}:x:{number}:{rest}"]
    return "".join(f"{line}\n" for line in lines), number
