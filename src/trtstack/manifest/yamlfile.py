"""Reads the YAML that people write, into values that know their file and line.

Every scalar is text, so `3.10` is never 3.1 and `NO` is never false; a null is None. The no-break
and zero-width spaces that come with pasted text are tidied away, but a quoted value remembers them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, Self

import yaml

from trtstack.errors import BadInput
from trtstack.files import decode_text

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 50_000
"""Counted with every alias expanded."""

LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

_NO_BREAK, _ZERO_WIDTH = "\u00a0\u2007\u202f", "\ufeff\u200b\u2060"
_BEFORE_QUOTE = re.compile(r"""(?:[^'"#]|#.*)*+""")
_NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN_TAGS = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)")
_TYPING_SLIPS = (
    (r"^ *\t", "a tab indents this line", "Indent with spaces."),
    (r"^(<{7}|>{7}|={7})", "this line is a merge conflict's marker", "Resolve the conflict."),
    (r"^[^#:]*：", "this line has a full-width colon", "Type `:` and a space."),
    (r"^ *[\w-]+:[^\s:/]", "no space follows the colon", "Write `key: value`."),
    (r"^ *[\w-]+ *=", "this line has `=` in place of a colon", "Write `key: value`."),
    (r'"[^"]*\\', "a backslash is an escape in double quotes", "Use single quotes or `/`."),
)


@dataclass(frozen=True, order=True)
class Location:
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Located:
    at: Location

    def locate(self, at: Location) -> Self:
        self.at = at
        return self


class Text(str, Located):
    as_typed: "AsTyped | None" = None
    """Set where the value is quoted, and holds something that tidying removes."""


class AsTyped(Text):
    """A quoted value, with its no-break and zero-width spaces."""


class Items(list[Any], Located):
    pass


class Table(dict[Any, Any], Located):
    """A mapping whose keys are Text."""


def read(path: Path) -> Table:
    """The mapping in a file. An empty file is an empty mapping."""
    return parse(read_text(path), path)


def read_text(path: Path) -> str:
    """A user's text file, in any Unicode encoding and with any line ends."""
    try:
        with path.open("rb") as stream:
            raw = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}", "Check the path.") from error
    if len(raw) > MAX_BYTES:
        raise BadInput(f"{path}: larger than the limit of {MAX_BYTES:,} bytes", "Check the path.")
    return re.sub(r"\r{0,2}\n|\r", "\n", decode_text(raw).rstrip("\x1a\0"))


def parse(typed: str, path: Path) -> Table:
    """The mapping in some text, which messages and relative paths treat as the file `path`."""
    text = tidy(typed)
    lines = text.split("\n")
    try:
        value = _Reader(text, typed, path).document()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):
            _refuse_depth(Location(path, error.problem_mark.line + 1 if error.problem_mark else 1))
        marks = [mark.line for mark in (error.problem_mark, error.context_mark) if mark]
        _name_slip(path, lines, [*marks, marks[0] - 1])
        at = Location(path, min(marks[0], len(lines) - 1) + 1)
        context = f" ({error.context} from line {marks[-1] + 1})" if error.context else ""
        fix = "Check the indentation and brackets, and quote values that hold `: ` or start oddly."
        raise BadInput(f"{at}: {error.problem}{context}", fix) from None
    except yaml.YAMLError:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        at = Location(path, text.count("\n", 0, found.start() if found else 0) + 1)
        raise BadInput(f"{at}: holds a control character", "Save it as plain text.") from None
    if value is None:
        return Table().locate(Location(path, 1))
    if not isinstance(value, Table):
        _name_slip(path, lines, [value.at.line - 1])
        raise BadInput(
            f"{value.at}: expected `key: value` lines", "Check that it is the right file."
        )
    return value


def tidy(text: str) -> str:
    """Undo what editors, shells and web pages do to a file, keeping its line numbers."""
    text = re.sub(f"[{_NO_BREAK}]", " ", re.sub(f"[{_ZERO_WIDTH}]", "", text))
    text = re.sub(r"(?m)^```\w*$", "", text)
    return re.sub(r"(?m)^ *\t[ \t]*$|^\t[ \t]*(?=#)", "", text)


def _name_slip(path: Path, lines: list[str], suspects: list[int]) -> None:
    for index in suspects:
        for pattern, cause, fix in _TYPING_SLIPS:
            if 0 <= index < len(lines) and re.search(pattern, lines[index][:1000]):
                raise BadInput(f"{Location(path, index + 1)}: {cause}", fix) from None


def _refuse_depth(at: Location) -> NoReturn:
    raise BadInput(f"{at}: nested deeper than the limit of {MAX_DEPTH}", "Flatten it.")


class _Reader:
    """Builds values from parser events, so that a limit stops the parse as soon as it is passed."""

    def __init__(self, text: str, typed: str, path: Path) -> None:
        self._events: Iterator[Any] = yaml.parse(text, LOADER)
        self._text, self._typed = text, typed
        # Tidying leaves every quote, so the quotes say where a value was before it.
        quotes = ([found.start() for found in re.finditer("['\"]", each)] for each in (text, typed))
        self._typed_index = dict(zip(*quotes, strict=True))
        self._path = path
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = 0
        self._deepest = 0

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                value = self._value(event, 0)
                if value is not None and found is not None:
                    self._refuse(event, "a second document starts here", "Remove the `---` above.")
                found = found if value is None else value
        return found

    def _location(self, event: Any) -> Location:
        return Location(self._path, event.start_mark.line + 1)

    def _refuse(self, event: Any, cause: str, fix: str) -> NoReturn:
        raise BadInput(f"{self._location(event)}: {cause}", fix)

    def _spend(self, event: Any, values: int, depth: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            _refuse_depth(self._location(event))
        if self._values > MAX_VALUES:
            cause = f"more values than the limit of {MAX_VALUES:,}, counting expanded aliases"
            self._refuse(event, cause, "Use fewer entries or aliases.")

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                cause = f"*{event.anchor} refers to no finished anchor"
                self._refuse(event, cause, "Quote a value that starts with `*`.")
            value, values, height = self._anchors[event.anchor]
            self._spend(event, values, depth + height)
            return value
        if event.tag and not _PLAIN_TAGS.fullmatch(event.tag):
            cause = f"the tag {event.tag} is not supported"
            self._refuse(event, cause, "Quote a value that starts with `!`.")
        before, deepest, self._deepest = self._values, self._deepest, depth
        self._spend(event, 1, depth)
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = Items().locate(self._location(event))
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                value.append(self._value(item, depth + 1))
        else:
            value = self._table(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest)
        return value

    def _scalar(self, event: Any) -> Text | None:
        if "\ufffd" in event.value:
            self._refuse(event, "this value is not UTF-8 text", "Save the file as UTF-8.")
        if not event.style:
            if event.value in _NULLS:
                return None
            if event.value[0] in "“”‘’„«" and event.value[-1] in "“”‘’»":
                self._refuse(event, f"{event.value} has curly quotes", "Type straight quotes.")
        value = Text(event.value).locate(self._location(event))
        if event.style in ("'", '"'):
            value.as_typed = self._as_typed(event)
        return value

    def _as_typed(self, event: Any) -> AsTyped | None:
        tags = _BEFORE_QUOTE.match(self._text, event.start_mark.index)
        assert tags
        start, end = self._typed_index[tags.end()], self._typed_index[event.end_mark.index - 1]
        quoted = re.sub(f"\n[ \t{_NO_BREAK}{_ZERO_WIDTH}]+", "\n ", self._typed[start : end + 1])
        try:
            typed = yaml.load(quoted, LOADER)
        except yaml.YAMLError:  # Such a character splits an escape.
            return None
        # An escape may spell one too, and then only the value's own reader would remove it.
        differs = typed != event.value or set(typed) & set(_NO_BREAK)
        return AsTyped(typed).locate(self._location(event)) if differs else None

    def _table(self, start: Any, depth: int) -> Table:
        table, inherited = Table().locate(self._location(start)), []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._value(event, depth + 1)
            value = self._value(following := next(self._events), depth + 1)
            if not isinstance(key, Text):
                self._refuse(event, "a key must be text", "Quote it.")
            between = self._text[event.end_mark.index : following.start_mark.index]
            if value is None and ":" not in between:
                self._refuse(event, f"`{key:.80}` has no value", "Put `: ` between key and value.")
            if key in table:
                first = next(other for other in table if other == key).at.line
                self._refuse(event, f"`{key}` is also on line {first}", "Remove the duplicate key.")
            if key != "<<":
                table[key] = value
                continue
            inherited += value if isinstance(value, Items) else [value]
            if not all(isinstance(source, Table) for source in inherited):
                self._refuse(event, "`<<` takes mappings", "Point it at a mapping's anchor.")
        for source in inherited:
            table.update({key: value for key, value in source.items() if key not in table})
        return table
