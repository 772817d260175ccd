"""The closing table or JSON of `build` and `validate`."""

from collections.abc import Sequence
from dataclasses import asdict

from trtstack.checks import Check
from trtstack.cli import output
from trtstack.manifest.model import Target
from trtstack.oci.image import Image


def show(
    target: Target,
    name: str | None,
    image: Image | None,
    checks: Sequence[Check],
    as_json: bool,
    with_layers: bool = False,
) -> int:
    """Print the checks, and return the exit status. `name` is the tag, or an export's folder."""
    failed = [check.name for check in checks if check.status == "failed"]
    not_run = [check.name for check in checks if check.status == "not_run"]
    if as_json:
        layers = [
            {"name": one.name, "digest": one.digest, "size": one.size, "cached": one.cached}
            for one in (image.layers if image else ())
        ]
        output.print_json(
            {"stack": target.stack, "target": target.name, "image": name}
            | {"digest": image.digest if image else None}
            | ({"layers": layers} if with_layers else {})
            | {"checks": [asdict(check) for check in checks]}
        )
    else:
        rows = [("image" if image else "prefix", name or "")]
        if image:
            rows += [("digest", image.digest), ("size", output.human_size(image.size))]
        for check in checks:
            detail = check.detail.replace("\n", "\n" + " " * 9)
            rows.append((check.name, f"{check.status:<7}  {detail}"))
        output.print_table(rows)
    if failed:
        kept = f"; the tag {name} was not moved" if image and with_layers else ""
        output.note(f"error: failed: {', '.join(failed)}{kept}")
    elif not_run:
        output.note(f"warning: not fully validated; not run: {', '.join(not_run)}")
    return 1 if failed else 0
