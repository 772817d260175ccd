"""`gc`."""

from trtstack.cli import output, tasks
from trtstack.cli.flag_values import flag_value, parse_age
from trtstack.manifest.values import parse_size
from trtstack.store.gc import collect
from trtstack.store.store import Store


def run(flags: tasks.Gc) -> None:
    size = age = None
    if flags.max_size is not None:
        size = 0 if flags.max_size == "0" else flag_value("--max-size", parse_size, flags.max_size)
    if flags.older_than is not None:
        age = (
            0
            if flags.older_than == "0"
            else flag_value("--older-than", parse_age, flags.older_than)
        )
    with Store.open(offline=True) as store:
        outcome = collect(store, size, age, flags.by_hand, flags.dry)

    freed = sum(item.size for item in outcome.removed)
    if size is not None and outcome.size > size:
        output.note(
            f"warning: the store stays over {flags.max_size}: running tasks use "
            f"{output.human_size(outcome.in_use)}, and {output.human_size(outcome.by_hand)} "
            "was supplied by hand (--by-hand removes that too)"
        )
    if size is None and age is None:
        output.note("Give --max-size or --older-than to remove anything but leftovers.")
    if flags.json:
        output.print_json({"removed": len(outcome.removed), "freed": freed, "size": outcome.size})
        return
    print(
        f"{'Would remove' if flags.dry else 'Removed'} {len(outcome.removed)} items "
        f"({output.human_size(freed)}), leaving {output.human_size(outcome.size)} in {store.root}"
    )
