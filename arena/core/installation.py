"""Messages that say what this installation lacks, and how to add it."""

import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path


def missing_package(feature: str, *packages: str) -> str:
    """Return the advice for an extra that is not installed.

    It names the extra's package and not the extra, so that pip never looks for the arena itself in an index.
    """
    command = shlex.join([sys.executable, "-m", "pip", "install", *packages])
    pronoun = "them" if len(packages) > 1 else "it"
    return f"{feature} needs {' and '.join(packages)}. To install {pronoun}: {command}"


def name_clash() -> str | None:
    """Return a warning if a distribution named `arena` is installed beside this one, as both own the same files."""
    folders = [folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder)]
    names = {name.partition("-")[0] for folder in folders for name in os.listdir(folder) if name.endswith(".dist-info")}
    if not {"arena", "skopa_arena"} <= names:
        return None
    command = shlex.join([sys.executable, "-m", "pip", "uninstall", "arena", "skopa-arena"])
    return (
        "both `arena` and `skopa-arena` are installed, and they overwrite each other's files. The first is an earlier "
        f"release or somebody else's project. Remove both, and then install skopa-arena again: {command}"
    )


def why_not_compiled() -> str:
    """Return why the engine is not compiled on this machine, and how to fix that."""
    if not any(Path(__file__).parent.glob("*.pxd")):
        return "this copy came from a contest's site, and only an installation from the source is compiled"
    compiler, *_ = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "").split() or ["cc"]
    lacking = {}  # Each problem, with the Debian package that solves it.
    if not shutil.which(compiler):
        lacking[f"no C compiler ({compiler})"] = "gcc"
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        lacking["no Python.h"] = "python3-dev"
    again = "repeat the `pip install` of arena"
    if not lacking:
        return f"the compiler and Python.h are here now, so {again}; its -v shows any error"
    if sys.platform == "darwin":
        return f"there is {' and '.join(lacking)}. Run `xcode-select --install`, and {again}"
    packages = " ".join(lacking.values())
    return f"there is {' and '.join(lacking)}. Run `apt install {packages}` or its like, and {again}"
