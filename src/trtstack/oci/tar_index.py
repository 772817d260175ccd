"""Lists an uncompressed tar. `tarfile` takes seconds over the headers of a large image."""

import tarfile
from collections.abc import Iterator
from pathlib import Path

_BLOCK = tarfile.BLOCKSIZE
_LONG = {tarfile.GNUTYPE_LONGNAME: b"path", tarfile.GNUTYPE_LONGLINK: b"linkpath"}
_BINARY_NUMBER = 0x80


def members(path: Path) -> Iterator[tarfile.TarInfo]:
    """Each member's name, type, link, size and offset of data, and nothing else of it.

    Raises ValueError if the file is not a whole tar.
    """
    length = path.stat().st_size
    with path.open("rb", buffering=0) as stream:
        extended: dict[bytes, bytes] = {}
        while (header := stream.read(_BLOCK))[:1].strip(b"\0"):
            kind, start = header[156:157], stream.tell()
            size = int(extended.pop(b"size", 0)) or _number(header[124:136])
            if start + size > length:
                raise ValueError("it is cut short")
            if kind == tarfile.XHDTYPE:
                extended.update(_records(stream.read(size)))
            elif kind in _LONG:
                extended[_LONG[kind]] = stream.read(size)
            elif kind != tarfile.XGLTYPE:
                prefix = _text(header[345:500]) if header[257:265] == tarfile.POSIX_MAGIC else ""
                name = _text(extended.get(b"path", b"")) or f"{prefix}/{_text(header[:100])}"
                member = tarfile.TarInfo(name.removeprefix("/"))
                member.linkname = _text(extended.get(b"linkpath") or header[157:257])
                size = size if kind in tarfile.REGULAR_TYPES else 0
                member.type, member.offset_data, member.size = kind, start, size
                yield member
                extended = {}
            stream.seek(start + size + -size % _BLOCK)


def _text(raw: bytes) -> str:
    return raw.partition(b"\0")[0].decode(errors="surrogateescape")


def _number(raw: bytes) -> int:
    if raw and raw[0] == _BINARY_NUMBER:
        return int.from_bytes(raw[1:])
    return int(raw.partition(b"\0")[0].strip() or b"0", 8)


def _records(raw: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each is `LENGTH key=value` and a line end."""
    while raw:
        digits = raw.partition(b" ")[0]
        if (length := int(digits)) <= len(digits):
            raise ValueError("it has a bad extended header")
        key, _, value = raw[len(digits) + 1 : length - 1].partition(b"=")
        yield key, value
        raw = raw[length:]
