"""Unpack a bot that comes as a zip or a tar, whichever tool made it."""

import hashlib
import lzma
import os
import posixpath
import stat
import struct
import tarfile
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import msgspec
from msgspec.structs import replace

from arena.core.text import quoted
from arena.referee.launch import cache, snapshots
from arena.referee.launch.packages import BoundedCopy, Bounds, Package
from arena.referee.launch.repair import is_program

SLACK = 20
"""An archive may exceed the bot's limits by this factor, counting what is left out of the bot, such as `.git`."""
MIN_SLACK_MB = 1024
"""Counted that way, an archive of this size is allowed whatever the limits are."""
OEM = "cp852"
"""The code page in which Windows writes a zip's names, in the countries where these games are played."""

_BROKEN = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)
_UTF8_NAME = 1 << 11
_ENCRYPTED = 1
_UNICODE_PATH_FIELD = 0x7075


class _Member(NamedTuple):
    name: str
    size: int
    mode: int
    """The Unix mode, or 0 if the archive has none."""
    modified: float
    open: Callable[[], IO[bytes]]
    link: str | None = None


def cached(archive: Path) -> Package:
    """Return an archive's contents, unpacked into the cache."""

    def make(folder: Path) -> None:
        package = extract(archive, BoundedCopy(str(archive), folder / "contents", Bounds()))
        inner = replace(package, folder=os.path.relpath(package.folder, folder))
        (folder / "package").write_bytes(msgspec.json.encode(inner))

    with archive.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    folder = cache.entry(cache.group("archive", snapshots.SNAPSHOT_VERSION, str(archive)), digest[:32], make)
    package = msgspec.json.decode((folder / "package").read_bytes(), type=Package)
    return replace(package, folder=str(folder / package.folder))


def extract(archive: Path, copy: BoundedCopy) -> Package:
    """Unpack the files that belong to the bot, with normalised names. Raise InputError if the archive is refused."""
    try:
        _require_listable(copy, archive.stat().st_size, 0)
        with _members(archive, copy) as all_members:
            chosen = copy.choose([member.name for member in all_members])
            members = [member for member in all_members if member.name in chosen]
            copy.check_size(sum(member.size for member in members), len(members))
            for member in members:
                _add(member, copy)
        # People pack the folder as often as its contents.
        top = os.path.commonpath([posixpath.dirname(member.name) for member in members] or [""])
        return copy.finish(copy.folder / top, posixpath.basename(top) or _stem(archive))
    except _BROKEN as error:
        raise copy.explain(error) from None


def extract_verbatim(archive: Path, copy: BoundedCopy) -> None:
    """Unpack a tar that the arena made: every file, link and folder, under its exact name.

    Nothing is left out, and no top folder is stripped. Raise InputError if the archive is refused.
    """
    try:
        with tarfile.open(archive) as tar:
            # A name occurs twice if a bot lists both a folder and a file in it.
            entries = {entry.name: entry for entry in tar}
            for entry in entries.values():
                if entry.isdir():
                    copy.add_folder(entry.name)
                else:
                    _add(_tar_member(tar, entry, copy), copy)
        copy.finish(copy.folder, archive.name)
    except _BROKEN as error:
        raise copy.explain(error) from None


def list_zip(archive: Path, copy: BoundedCopy) -> dict[str, float]:
    """Return the names and modification times of a zip's files, without litter. Nothing is unpacked."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            copy.check_size(archive.stat().st_size, len(zipped.infolist()))
            times = {member.name: member.modified for member in _zip_members(zipped, copy)}
    except _BROKEN as error:
        raise copy.explain(error) from None
    return {name: times[name] for name in sorted(copy.choose(list(times)))}


def extract_some(archive: Path, new_names: Mapping[str, str], copy: BoundedCopy) -> None:
    """Unpack some of the files that `list_zip` gave, under new names. The others count towards no limit."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            for member in _zip_members(zipped, copy):
                if member.name in new_names:
                    _add(member._replace(name=new_names[member.name]), copy)
        copy.finish(copy.folder, archive.name)
    except _BROKEN as error:
        raise copy.explain(error) from None


def _stem(archive: Path) -> str:
    return archive.stem.removesuffix(".tar").strip(".") or "bot"


def _add(member: _Member, copy: BoundedCopy) -> None:
    if member.link is not None:
        copy.add_link(member.name, member.link)
        return
    with member.open() as content:
        path = copy.add_file(member.name, content, bool(member.mode & stat.S_IXUSR), member.modified)
    if not member.mode & 0o777 and is_program(path):
        path.chmod(0o755)


@contextmanager
def _members(archive: Path, copy: BoundedCopy) -> Iterator[list[_Member]]:
    """Yield an archive's files and links.

    Its type is detected by content, as downloads often get the wrong extension.
    """
    # A tar is tried first, since one that ends with a jar passes for a zip.
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive, encoding="utf-8") as tar:
            members = list(_tar_members(tar, copy))
            _require_whole(tar, copy)
            yield members
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            _require_listable(copy, 0, len(zipped.infolist()))
            yield list(_zip_members(zipped, copy))
    else:
        raise copy.refusal(
            "it cannot be unpacked, as it is no whole zip or tar. Pack the bot's folder as a .zip or a .tar.gz."
        )


def _zip_members(archive: zipfile.ZipFile, copy: BoundedCopy) -> Iterator[_Member]:
    for entry in archive.infolist():
        if entry.flag_bits & _ENCRYPTED:
            raise copy.refusal("it needs a password. Pack it without one.")
        name = _name(_zip_name(entry))
        modified = time.mktime((*entry.date_time, 0, 0, -1))
        mode = entry.external_attr >> 16
        opener = partial(archive.open, entry)
        if stat.S_ISLNK(mode):
            with opener() as content:
                yield _Member(name, 0, mode, modified, opener, _name(content.read(4096), tidy=False))
        elif not entry.filename.endswith(("/", "\\")):
            yield _Member(name, entry.file_size, mode, modified, opener)


def _zip_name(entry: zipfile.ZipInfo) -> bytes:
    """Return a name's bytes. WinRAR and 7-Zip put the UTF-8 in an extra field, which Python 3.11 ignores."""
    # Without the flag, the library has read the name's bytes as cp437.
    name = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437")
    extra = entry.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        data = extra[4 : 4 + size]
        extra = extra[4 + size :]
        # The checksum shows that no other program has renamed the file since.
        if field == _UNICODE_PATH_FIELD and data[:5] == struct.pack("<BL", 1, zlib.crc32(name)):
            return data[5:] or name
    return name


def _require_whole(archive: tarfile.TarFile, copy: BoundedCopy) -> None:
    """Read a tar to its end, where the checksum of its compression is. `tarfile` takes any bad header for the end."""
    stream = archive.fileobj
    assert stream
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise copy.refusal("it is damaged or cut short. Pack it again.")
    while stream.read(1 << 20):
        _require_listable(copy, stream.tell(), 0)


def _tar_members(archive: tarfile.TarFile, copy: BoundedCopy) -> Iterator[_Member]:
    for count, entry in enumerate(archive):
        _require_listable(copy, entry.offset_data + entry.size, count)  # Reaching the next means unpacking this one.
        if not entry.isdir():
            name = _name(entry.name.encode(errors="surrogateescape"))
            link = _name(entry.linkname.encode(errors="surrogateescape"), tidy=False) if entry.issym() else None
            yield _tar_member(archive, entry, copy)._replace(name=name, link=link)


def _tar_member(archive: tarfile.TarFile, entry: tarfile.TarInfo, copy: BoundedCopy) -> _Member:
    def opener() -> IO[bytes]:
        try:
            content = archive.extractfile(entry)  # A hard link becomes a copy.
        except KeyError:
            content = None
        if content is None:
            raise copy.refusal(f"{quoted(entry.name)} is not a file, a folder or a link to one")
        return content

    return _Member(entry.name, entry.size, entry.mode, entry.mtime, opener, entry.linkname if entry.issym() else None)


def _require_listable(copy: BoundedCopy, size: int, count: int) -> None:
    """Refuse an archive that would take long even to list. A repository's history may be large beside a small bot."""
    max_mb = max(SLACK * copy.bounds.mb, MIN_SLACK_MB)
    if size > max_mb << 20 or count > SLACK * copy.bounds.entries:
        copy.check_size(size, count)


def _name(raw: bytes, tidy: bool = True) -> str:
    """Decode a name as a bot's code would spell it.

    macOS writes ž as two characters, and Windows may use backslashes.
    """
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        name = raw.decode(OEM)
    name = unicodedata.normalize("NFC", name)
    return "/".join(part for part in name.replace("\\", "/").split("/") if part != ".") if tidy else name
