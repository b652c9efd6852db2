"""Scratch folders that are removed however this process ends, and whatever was put in them."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.core.files import held

PREFIX = "arena-scratch-"
# A build may leave folders that cannot be read, or that nest too deep for `shutil.rmtree`.
_REMOVE = 'command -p chmod -R u+rwx "$1"; command -p rm -rf "$1"'


def remove_tree(folder: Path) -> None:
    if folder.exists():
        subprocess.run(["/bin/sh", "-c", _REMOVE, "sh", folder.absolute()], stderr=subprocess.DEVNULL)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a private folder. A helper process removes it when its stdin closes, so even if this one is killed."""
    _sweep()
    folder = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
    quiet = subprocess.DEVNULL
    cleaner = ["/bin/sh", "-c", f"read line; {_REMOVE}", "sh", str(folder)]
    with (
        held(folder),
        subprocess.Popen(cleaner, cwd="/", stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True),
    ):
        yield folder


def _sweep() -> None:
    """Remove the folders whose cleaners were killed too. An empty one may be new, and not yet locked."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            if not folder.is_symlink() and folder.stat().st_uid == os.getuid() and os.listdir(folder):
                with held(folder):
                    remove_tree(folder)
