"""Reads an ELF file as the loader does: by its segments, so that stripped files work too.

pyelftools builds an object for each symbol, which is too slow for libraries such as PyTorch's.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from trtstack.doctor.binaries.model import Binary, Need, Unreadable
from trtstack.doctor.filesystem import Content

MAGIC = b"\x7fELF"
_MACHINES = {3: "x86", 21: "ppc64", 22: "s390", 40: "arm", 62: "x86_64", 183: "aarch64"}
_ET_EXEC, _ET_DYN = 2, 3
_PT_LOAD, _PT_DYNAMIC, _PT_INTERP = 1, 2, 3
_NEEDED, _HASH, _STRTAB, _SYMTAB, _STRSZ, _SONAME, _RPATH, _RUNPATH = 1, 4, 5, 6, 10, 14, 15, 29
_GNU_HASH, _FLAGS_1, _VERDEF, _VERNEED = 0x6FFFFEF5, 0x6FFFFFFB, 0x6FFFFFFC, 0x6FFFFFFE
_DF_1_NODEFLIB = 0x800
_SHT_DYNSYM = 11
_STB_LOCAL, _STB_GLOBAL = 0, 1
_VER_FLG_WEAK = 2


class _Layout(NamedTuple):
    """The fields that are used, in the same order for both word sizes."""

    word: int
    header: str
    segment: str
    section: str
    tag: str
    symbol: str


_LAYOUTS = {
    1: _Layout(4, "16xHH8xII8xH2xH", "III4xI12x", "4xI12xI16x", "iI", "I8xBxH"),
    2: _Layout(8, "16xHH12xQQ8xH2xH", "I4xQQ8xQ16x", "4xI24xQ24x", "qQ", "IBxH16x"),
}


class _Segment(NamedTuple):
    kind: int
    offset: int
    address: int
    size: int


def read_elf(path: str, content: Content) -> Binary:
    try:
        return _Reader(content).binary(path)
    except (struct.error, KeyError, ValueError):
        raise Unreadable("is a damaged or truncated ELF file") from None


class _Reader:
    def __init__(self, content: Content) -> None:
        self.content = content
        word_size, byte_order = content[4:6]
        self.layout, self.order = _LAYOUTS[word_size], {1: "<", 2: ">"}[byte_order]
        self.kind, machine, segments_at, sections_at, segments, sections = self._one(
            self.layout.header, 0
        )
        self.machine = _MACHINES.get(machine, f"machine {machine}")
        if self.machine in ("x86_64", "aarch64") and word_size == 1:
            self.machine += " (32-bit)"
        self.sections = (sections_at, sections)
        self.segments = [
            _Segment(*row) for row in self._table(self.layout.segment, segments_at, segments)
        ]
        self.tags: dict[int, int] = {}
        self.strings = ""

    def _table(self, fields: str, offset: int, count: int) -> Iterator[tuple[int, ...]]:
        size = struct.calcsize(self.order + fields) * count
        if offset + size > len(self.content):
            raise ValueError("past the end of the file")
        return struct.iter_unpack(self.order + fields, self.content[offset : offset + size])

    def _one(self, fields: str, offset: int) -> tuple[int, ...]:
        return next(self._table(fields, offset, 1))

    def _offset(self, tag: int) -> int:
        address = self.tags[tag]
        for segment in self.segments:
            if segment.kind == _PT_LOAD and 0 <= address - segment.address < segment.size:
                return address - segment.address + segment.offset
        raise ValueError("outside every segment")

    def _string(self, offset: int) -> str:
        raw = self.strings[offset : self.strings.index("\0", offset)]
        return raw.encode("latin-1").decode(errors="surrogateescape")

    def _text(self, tag: int) -> str | None:
        return self._string(self.tags[tag]) if tag in self.tags else None

    def binary(self, path: str) -> Binary:
        if self.kind not in (_ET_EXEC, _ET_DYN):
            raise Unreadable("is an ELF file, but neither a program nor a shared library")
        if any(s.kind == _PT_LOAD and s.offset + s.size > len(self.content) for s in self.segments):
            raise Unreadable("is a truncated ELF file")
        by_kind = {segment.kind: segment for segment in self.segments if segment.size}
        if _PT_DYNAMIC not in by_kind:
            return Binary(path, "elf", self.machine, is_program=True)
        needed = self._read_tags(by_kind[_PT_DYNAMIC])
        interpreter = None
        if segment := by_kind.get(_PT_INTERP):
            raw = self.content[segment.offset : segment.offset + segment.size]
            interpreter = raw.partition(b"\0")[0].decode(errors="surrogateescape")
        versions = dict(self._needed_versions())
        exports, imports = self._symbols()
        rpath, runpath = self._text(_RPATH), self._text(_RUNPATH)
        return Binary(
            path,
            "elf",
            self.machine,
            is_program=self.kind == _ET_EXEC or bool(interpreter and _SONAME not in self.tags),
            needs=tuple(Need(name, versions=versions.get(name, ())) for name in needed),
            exports=exports,
            imports=imports,
            soname=self._text(_SONAME),
            interpreter=interpreter,
            rpath=tuple(rpath.split(":")) if rpath and runpath is None else (),
            runpath=None if runpath is None else tuple(runpath.split(":") if runpath else ()),
            default_folders=not self.tags.get(_FLAGS_1, 0) & _DF_1_NODEFLIB,
            symbol_versions=frozenset(self._defined_versions()),
        )

    def _read_tags(self, dynamic: _Segment) -> list[str]:
        """Fills `tags` and `strings`, and returns the libraries that are linked."""
        needed = []
        count = dynamic.size // (2 * self.layout.word)
        for tag, value in self._table(self.layout.tag, dynamic.offset, count):
            if not tag:
                break
            self.tags[tag] = value
            needed += [value] if tag == _NEEDED else []
        start = self._offset(_STRTAB)
        self.strings = self.content[start : start + self.tags[_STRSZ]].decode("latin-1")
        return [self._string(offset) for offset in needed]

    def _chain(self, fields: str, offset: int) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Records whose last field is the distance to the next one."""
        while True:
            record = self._one(fields, offset)
            yield offset, record
            if not record[-1]:
                return
            offset += record[-1]

    def _needed_versions(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        if _VERNEED in self.tags:
            for offset, (file, first, _) in self._chain("4xIII", self._offset(_VERNEED)):
                rows = [row for _, row in self._chain("4xH2xII", offset + first)]
                names = [name for flags, name, _ in rows if not flags & _VER_FLG_WEAK]
                yield self._string(file), tuple(map(self._string, names))

    def _defined_versions(self) -> Iterator[str]:
        if _VERDEF in self.tags:
            for offset, (first, _) in self._chain("12xII", self._offset(_VERDEF)):
                yield self._string(self._one("I", offset + first)[0])

    def _symbols(self) -> tuple[frozenset[str], frozenset[str]]:
        exports, imports = [], []
        strings = self.strings
        table = self._table(self.layout.symbol, self._offset(_SYMTAB), self._symbol_count())
        for name, info, section in table:
            if section and info >> 4 != _STB_LOCAL:
                exports.append(strings[name : strings.index("\0", name)])
            elif info >> 4 == _STB_GLOBAL:
                imports.append(strings[name : strings.index("\0", name)])
        return frozenset(exports), frozenset(imports)

    def _symbol_count(self) -> int:
        """Count the symbols by the section headers, or else the hash table. No tag states it."""
        offset, count = self.sections
        if offset + count * struct.calcsize(self.order + self.layout.section) <= len(self.content):
            for kind, size in self._table(self.layout.section, offset, count):
                if kind == _SHT_DYNSYM:
                    return size // struct.calcsize(self.order + self.layout.symbol)
        if _HASH in self.tags:
            return self._one("4xI", self._offset(_HASH))[0]
        start = self._offset(_GNU_HASH)
        buckets, unhashed, bloom = self._one("III4x", start)
        start += 16 + bloom * self.layout.word
        (last,) = max(self._table("I", start, buckets))
        if last < unhashed:
            return unhashed
        while not self._one("I", start + 4 * (buckets + last - unhashed))[0] & 1:
            last += 1
        return last + 1
