"""The files in an archive, in stored order. Nothing is unpacked to disk."""

import bz2
import copy
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from smartreply.errors import SmartReplyError
from smartreply.mail.mailboxes.files import Piece

TAR = (".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")
ARCHIVES = (*TAR, ".zip", ".gz")
DAMAGE = (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError)

MAX_INNER_BYTES = 256 * 2**20
"""An archive in another is held in memory. This much may also be unpacked from any archive, however small."""
MAX_EXPANSION = 500
"""Mail packs to about a fifth of its size."""

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_TOO_LARGE = f"it unpacks to more than {MAX_EXPANSION} times the archive's size; if it is mail, unpack it first"


@dataclass(frozen=True)
class Member:
    piece: Piece
    open: Callable[[], Any]
    verify: Callable[[], None] = lambda: None
    """A checksum comes last, so a member is unpacked once for it alone, before any altered text is taken for mail."""


def members(archive: Piece, stream: Any) -> Iterator[Member]:
    if not stream.seekable():
        stream = _in_memory(stream, archive.size)
    room = max(MAX_INNER_BYTES, MAX_EXPANSION * stream.seek(0, io.SEEK_END))
    unpack = partial(_decompressed, stream, room)
    if archive.name.lower().endswith(".zip"):
        found = _zip_members(archive, stream)
    elif archive.name.lower().endswith(TAR):
        _verify(unpack)
        found = _tar_members(archive, unpack())
    else:
        _verify(unpack)
        found = iter([Member(Piece(archive.path, archive.name[: -len(".gz")], 0), unpack)])
    for member in found:
        if member.piece.size > room:
            yield replace(member, piece=replace(member.piece, error=_TOO_LARGE))
        else:
            room -= member.piece.size
            yield member


def _inside(archive: Piece, name: str, size: int) -> Piece:
    name = name.replace("\\", "/").removeprefix("./")  # Some Windows programs part folders by backslashes.
    return Piece(f"{archive.path}/{name}", f"{archive.name}/{name}", size)


def _tar_members(archive: Piece, stream: Any) -> Iterator[Member]:
    """`tarfile` takes a bad header for the end. Told to go on, it finds the next one, but says nothing."""
    damaged, is_ended = False, False

    class Header(tarfile.TarInfo):
        @classmethod
        def fromtarfile(cls, tar: tarfile.TarFile) -> Any:
            nonlocal damaged, is_ended
            try:
                header, is_ended = super().fromtarfile(tar), False
            except tarfile.HeaderError as error:
                is_ended |= isinstance(error, tarfile.EOFHeaderError)  # type: ignore[attr-defined]
                damaged |= isinstance(error, tarfile.InvalidHeaderError)  # type: ignore[attr-defined]
                raise
            return header

    with tarfile.open(fileobj=stream, mode="r|", ignore_zeros=True, tarinfo=Header) as tar:
        while header := tar.next():
            piece, unpack = _inside(archive, header.name, header.size), partial(_tar_member, tar, header)
            if header.islnk() or header.issym():
                yield Member(replace(piece, error=f"a link to {header.linkname}, which is not followed"), unpack)
            elif header.isfile():
                yield Member(piece, unpack)
            tar.members.clear()  # type: ignore[attr-defined]
    if damaged or not is_ended:
        raise tarfile.ReadError("a file's header is damaged" if damaged else "the archive is cut short")


def _tar_member(tar: tarfile.TarFile, header: tarfile.TarInfo) -> io.RawIOBase:
    return _Bounded(tar.extractfile(header), header.size)


def _zip_members(archive: Piece, stream: Any) -> Iterator[Member]:
    try:
        with zipfile.ZipFile(stream) as bundle:
            for info in bundle.infolist():
                if not info.filename.endswith(("/", "\\")):
                    unpack = partial(_zip_member, bundle, info)
                    yield Member(_inside(archive, info.filename, info.file_size), unpack, partial(_verify, unpack))
    except UnicodeDecodeError as error:
        raise SmartReplyError("a name in the archive is not the UTF-8 that it claims to be; unpack it first") from error


def _zip_member(bundle: zipfile.ZipFile, info: zipfile.ZipInfo) -> io.RawIOBase:
    if info.flag_bits & 1:
        raise SmartReplyError("the file is encrypted; unpack the archive first")
    try:
        if info.compress_type != zipfile.ZIP_BZIP2:
            return _Bounded(bundle.open(info), info.file_size)
        # `zipfile` would unpack a few bytes of bzip2 to gigabytes at once. The stream has checksums of its own.
        packed: Any = copy.copy(info)
        packed.compress_type, packed.file_size, packed.CRC = zipfile.ZIP_STORED, info.compress_size, None
        return _Bounded(bz2.open(bundle.open(packed)), info.file_size)  # noqa: SIM115
    except ValueError as error:
        raise zipfile.BadZipFile("its header is damaged") from error


def _decompressed(stream: Any, limit: int) -> io.RawIOBase:
    """By content, since a browser may have unpacked a download and kept its name."""
    stream.seek(0)
    start = stream.read(8)
    stream.seek(0)
    decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None)
    return _Bounded(decompress(stream) if decompress else stream, limit)


def _verify(unpack: Callable[[], io.RawIOBase]) -> None:
    # What precedes a cut is sound. It is read, and the cut is reported when it is reached.
    with suppress(EOFError), unpack() as stream:
        while stream.read(io.DEFAULT_BUFFER_SIZE):
            pass


def _in_memory(stream: Any, size: int) -> io.BytesIO:
    content = b"" if size > MAX_INNER_BYTES else stream.read(MAX_INNER_BYTES + 1)
    if max(size, len(content)) > MAX_INNER_BYTES:
        raise SmartReplyError(f"an archive in another may have {MAX_INNER_BYTES // 2**20} MiB; unpack the outer one")
    return io.BytesIO(content)


class _Bounded(io.RawIOBase):
    """Unpacks in small steps, and no further than a limit."""

    def __init__(self, source: Any, limit: int) -> None:
        self.source, self.room = source, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self.source.read(min(len(buffer), io.DEFAULT_BUFFER_SIZE))
        self.room -= len(block)
        if self.room < 0:
            raise SmartReplyError(_TOO_LARGE)
        buffer[: len(block)] = block
        return len(block)
