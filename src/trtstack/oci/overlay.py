"""How layers make one tree: what hides a lower layer's files, and where a path's links lead."""

from collections.abc import Callable

from trtstack.errors import Failed

WHITEOUT = ".wh."
"""Before a name, it hides that name."""
OPAQUE = ".wh..wh..opq"
"""In a folder, it hides all that the folder held."""
MOST_LINKS = 40


def resolve(path: str, link_at: Callable[[str], str | None]) -> str:
    """`path` with every link followed, from the image's top and never above it.

    `link_at` gives the target of a path that is a link. Neither path has a leading slash.
    """
    done: list[str] = []
    ahead, links = path.split("/")[::-1], 0
    while ahead:
        name = ahead.pop()
        if name == "..":
            del done[-1:]
        elif name in ("", "."):
            continue
        elif (target := link_at("/".join([*done, name]))) is None:
            done.append(name)
        elif (links := links + 1) > MOST_LINKS:
            raise Failed(f"the image has a loop of links at /{path}")
        else:
            ahead += target.split("/")[::-1]
            done = [] if target.startswith("/") else done
    return "/".join(done)
