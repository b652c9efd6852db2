"""What pyproject.toml cannot say: the compiled modules, and the folders carried inside the package."""

import os
import platform
import sys
import sysconfig
import zlib
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

ONLY_C = ("bits", "buffers", "maths")  # Their compiled form is the C functions that their .pxd names.
CARRIED = ("bots", "configs")
# Fused multiply-adds would round differently from Python, and from one processor to the next.
FLAGS = ["-g0", "-ffp-contract=off"] + ["-O3"] * ("-O0" not in os.environ.get("CFLAGS", ""))
if platform.machine() == "x86_64" and "arm64" not in sysconfig.get_config_var("CFLAGS"):
    FLAGS.append("-mpopcnt")  # Every such processor since 2008 has it.

# A module is compiled when a .pxd file beside it gives its C types.
sources = [types.with_suffix(".py") for types in sorted(Path("arena").rglob("*.pxd"))]
extensions = cythonize(
    [
        Extension(".".join(source.with_suffix("").parts), [str(source)], extra_compile_args=FLAGS)
        for source in sources
        if source.stem not in ONLY_C
    ],
    build_dir="build/cython",
    compiler_directives={"language_level": 3, "annotation_typing": False, "cdivision": True},
)
for extension in extensions:
    extension.optional = True  # Without a C compiler or Python.h the same files run as plain Python.


class BuildWithChecksums(build_ext):
    """After a build in a checkout, note what it was made from, for arena/core/staleness.py to compare."""

    def run(self) -> None:
        if not self.inplace:
            super().run()
            return
        # A module that no longer compiles, or is gone, must not live on as its old build.
        compiled = f"*{sysconfig.get_config_var('EXT_SUFFIX')}"
        for old in Path("arena").rglob(compiled):
            old.unlink()
        super().run()
        used = [*sources, *Path("arena").rglob("*.pxd")] if any(Path("arena").rglob(compiled)) else []
        lines = [f"{file.relative_to('arena')} {zlib.crc32(file.read_bytes())}\n" for file in used]
        Path("arena", f"{sys.implementation.cache_tag}.checksums").write_text("".join(lines))


bot_folders = [".".join(manifest.parent.parts) for manifest in Path("bots").glob("*/bot.yaml")]
setup(
    ext_modules=extensions,
    cmdclass={"build_ext": BuildWithChecksums},
    packages=find_packages(include=["arena*"]) + [f"arena.{name}" for name in (*CARRIED, *bot_folders)],
    package_dir={"arena": "arena"} | {f"arena.{name}": name for name in CARRIED},
    package_data={
        "": ["*.yaml", "*.json", "*.npz", "*.pxd", "*.html", "*.css", "*.js", "py.typed"],
        "arena.apps.site": ["pages/*"],
        "arena.apps.table": ["static/*"],
        "arena.bots": ["kits/*/*.*", "kits/*/src/*.*"],
    },
    include_package_data=False,
    options={"build_ext": {"parallel": os.cpu_count()}},
)
