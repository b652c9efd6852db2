"""Find a bot that is written as `PATH@REVISION` in its git repository, and check its files out into the cache.

Neither the working tree nor the repository's own index is touched.
"""

import os
import posixpath
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.text import quoted, shorten
from arena.referee.launch import cache, files, imports
from arena.referee.launch.command import RUNTIMES
from arena.referee.setup import Revision

_SUBMODULE_MODE = "160000"
# Inside a git hook these variables would lead git to the hook's repository and index.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_OPTIONS = ("--literal-pathspecs", "-c", f"core.hooksPath={os.devnull}", "-c", "core.splitIndex=false")


class _TreeEntry(NamedTuple):
    mode: str
    size: int
    path: str


def split(folder: Path, word: str) -> tuple[Path, str] | None:
    """Return the path and the revision that a word names, or None if it names a path that exists, or has no `@`.

    Both parts may hold an `@`, as in `me@home/bot.py@main@{1}`, so the split comes after the longest path that exists.
    """
    if os.path.lexists(folder / os.path.expanduser(word)):
        return None
    cuts = [index for index, letter in enumerate(word) if letter == "@" and index]
    choices = [(folder / os.path.expanduser(word[:cut]), word[cut + 1 :]) for cut in cuts]
    existing = [choice for choice in choices if os.path.lexists(choice[0])]
    return existing[-1] if existing else next(iter(choices), None)


def find(path: Path, name: str) -> Revision:
    """Return a path as it was at the revision of this name. The path need no longer exist."""
    # A committed link may have led elsewhere at that revision, so it is followed only in the checkout.
    is_link = path.is_symlink() and _is_tracked(path)
    path = Path(os.path.realpath(path.parent), path.name) if is_link else Path(os.path.realpath(path))
    inside = next(folder for folder in (path, *path.parents)[is_link:] if os.path.isdir(folder))
    try:
        repository = _git(inside, "rev-parse", "--show-toplevel").rstrip("\n")
    except InputError as error:
        raise InputError(f"{path} is not in a git repository that can be read ({error})") from None
    try:
        commit = _git(repository, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").strip()
    except InputError:
        is_shallow = _git(repository, "rev-parse", "--is-shallow-repository").strip() == "true"
        advice = ". It is a shallow clone; `git fetch --unshallow` gets the rest" if is_shallow else ""
        raise InputError(f"the repository {repository} has no revision {quoted(name)}{advice}") from None
    subject = _git(repository, "log", "-1", "--no-show-signature", "--format=%s", commit, "--").strip()
    relative = os.path.relpath(path, repository)
    return Revision(repository, "" if relative == "." else relative, commit, _readable(subject))


def changes(bot: Revision, span: str, limit: int) -> list[Revision]:
    """Return the latest commits of a span that changed a bot, oldest first.

    A merge counts as one change, so each follows from the one before. They are found one by one, because what a file
    imports differs from commit to commit.
    """
    chain = _git(bot.repository, "rev-list", "--first-parent", "--end-of-options", span, "--").split()
    found: list[Revision] = []
    while chain and len(found) < limit:
        words = "log", "--first-parent", "--no-show-signature", "-1", "--format=%H %s", chain[0], "--"
        line = _git(bot.repository, *words, *_paths_of(replace(bot, commit=chain[0]))).rstrip("\n")
        commit, _, subject = line.partition(" ")
        if commit not in chain:
            break
        found.append(replace(bot, commit=commit, subject=_readable(subject)))
        chain = chain[chain.index(commit) + 1 :]
    return found[::-1]


def _paths_of(revision: Revision) -> list[str]:
    """Return a revision's own path, and for a file those of the neighbours that it uses in that commit."""
    paths = [revision.path or "."]
    with suppress(InputError):  # A commit that cannot be checked out is still listed, so that it is shown as skipped.
        if (copy := checkout(revision)).is_file():
            home = copy.parent.resolve()
            used = (os.path.relpath(path, home) for path in (copy.resolve(), *imports.files_used(copy)))
            paths += [posixpath.join(posixpath.dirname(revision.path), path) for path in used]
    return paths


def _is_tracked(path: Path) -> bool:
    with suppress(InputError):
        return bool(_git(path.parent, "ls-files", "--", path.name))
    return False


def _readable(subject: str) -> str:
    return shorten(os.fsencode(subject).decode(errors="replace"), 200)


def checkout(revision: Revision) -> Path:
    """Return a revision's file or folder in the cache. A file comes with the others beside it, which it may use."""
    try:
        kind = _git(revision.repository, "cat-file", "-t", f"{revision.commit}:{revision.path}").strip()
    except InputError:
        where = f"commit {revision.short} of {revision.repository}"
        raise InputError(f"{quoted(revision.path or '.')} is not in {where}. Was it committed?") from None
    is_folder = kind == "tree"
    folder = revision.path if is_folder else posixpath.dirname(revision.path)
    tree = _git(revision.repository, "rev-parse", f"{revision.commit}:{folder}").strip()
    name = Path(revision.repository, folder).name or "bot"

    def make(entry: Path) -> None:
        _write_tree(revision, folder, entry, is_folder)
        (entry / "tree").mkdir()
        (entry / "all" / folder).rename(entry / "tree" / name)

    home = cache.entry(cache.group("revision", tree, name, is_folder), "files", make) / "tree" / name
    return home if is_folder else home / posixpath.basename(revision.path)


def resolved(source: str) -> str:
    """Return the checked-out path of a source that names a revision, and any other source as it is."""
    parts = split(Path.cwd(), source)
    return str(checkout(find(*parts))) if parts else source


def _write_tree(revision: Revision, folder: str, entry: Path, is_whole_bot: bool) -> None:
    """Write a folder of a commit below `entry / "all"`.

    This goes through an index of its own, since `git archive` would leave out the files marked `export-ignore`.
    """
    entries = _entries(revision, folder)
    if len(entries) > files.MAX_FILES or sum(each.size for each in entries) > files.MAX_BYTES:
        raise InputError(f"it holds more than a bot may, {files.MAX_FILES:,} files or {files.MAX_BYTES >> 30} GiB")
    if is_whole_bot and (submodules := [each.path for each in entries if each.mode == _SUBMODULE_MODE]):
        raise InputError(f"it holds the submodule {quoted(submodules[0])}, whose files are not in this repository")
    index = entry / "index"
    _git(revision.repository, "read-tree", revision.commit, index=index)
    paths = "".join(f"{each.path}\0" for each in entries)
    _git(revision.repository, "checkout-index", f"--prefix={entry}/all/", "-z", "--stdin", index=index, stdin=paths)
    index.unlink()
    root = Path(os.path.realpath(entry / "all" / folder))
    for each in entries:
        copy = entry / "all" / each.path
        if not Path(os.path.realpath(copy)).is_relative_to(root):
            if is_whole_bot or copy.suffix.lower() in RUNTIMES or copy == entry / "all" / revision.path:
                raise InputError(f"{quoted(each.path)} links outside the bot's folder")
            copy.unlink()  # A file's neighbour may have nothing to do with it, but must not lead to uncommitted data.


def _entries(revision: Revision, folder: str) -> list[_TreeEntry]:
    listing = _git(revision.repository, "ls-tree", "-r", "-l", "-z", revision.commit, "--", folder or ".")
    entries = []
    for line in listing.split("\0")[:-1]:
        facts, _, path = line.partition("\t")
        mode, _, _, size = facts.split()
        entries.append(_TreeEntry(mode, int(size) if size.isdigit() else 0, path))
    if not entries:
        raise InputError(f"commit {revision.short} has no files")
    return entries


def _git(folder: Path | str, *words: str, index: Path | None = None, stdin: str = "") -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    if index:
        environment["GIT_INDEX_FILE"] = str(index)
    command = ["git", "-C", str(folder), *_OPTIONS, *words]
    try:
        done = subprocess.run(command, input=os.fsencode(stdin), capture_output=True, env=environment)
    except (OSError, ValueError) as error:
        raise InputError(f"git cannot be run: {getattr(error, 'strerror', error)}") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or [f"status {done.returncode}"]
        raise InputError(f"git says: {shorten(lines[0].removeprefix('fatal: '), 200)}")
    return os.fsdecode(done.stdout)
