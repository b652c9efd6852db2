"""What pyproject.toml cannot say: the compiled modules, and the folders carried inside the package."""

import os
import platform
import sys
import sysconfig
import zlib
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

ONLY_C = ("bits", "buffers", "maths")  # Their compiled form is the C functions that their .pxd names.
CARRIED = ("bots", "configs", "docs")
SHARED = Path("arena", "_cython_shared.c")
"""Cython's support code is compiled once, into this module, and not into each of the others."""
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "cdivision": True,
    "auto_pickle": False,  # The modules that make up a match turn it on, as a match can be copied and pickled.
    # Plain C functions compile far quicker than ones that mimic Python's. `inspect` still finds their signatures.
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}
FLAGS = [
    "-g0",
    "-w",
    "-ffp-contract=off",  # Fused multiply-adds would round differently from Python, and between processors.
    "-DCYTHON_CLINE_IN_TRACEBACK=0",
    '-DCYTHON_SMALL_CODE=__attribute__((cold, optimize("O0")))',  # This marks code that runs once, on import.
]
if platform.machine() == "x86_64" and "arm64" not in sysconfig.get_config_var("CFLAGS") + os.getenv("ARCHFLAGS", ""):
    FLAGS.append("-mpopcnt")  # Every such processor since 2008 has it.
LEVELS = {
    **dict.fromkeys(["kernel", "solver", "policy", "move_features", "search", "features", "tracker"], "-O3"),
    **dict.fromkeys(["points", "sampler", "rng"], "-O3"),
    **dict.fromkeys(["reconstruction", "batches", "dealer", "match", "serving"], "-O1"),
}
"""The default is -O2. Inner loops gain from more, and modules that mostly call Python lose nothing by less."""

# A module is compiled when a .pxd file beside it gives its C types.
TYPES = sorted(Path("arena").rglob("*.pxd"))
SOURCES = [types.with_suffix(".py") for types in TYPES if types.stem not in ONLY_C]


def extension(source: Path) -> Extension:
    """Return an optional extension: without a C compiler or Python.h, the same file runs as plain Python."""
    level = [] if "-O0" in os.getenv("CFLAGS", "") else [LEVELS.get(source.stem, "-O2")]
    name = ".".join(source.with_suffix("").parts)
    return Extension(name, [str(source)], extra_compile_args=FLAGS + level, optional=True)


class BuildEngine(build_ext):
    def run(self) -> None:
        self.parallel = os.cpu_count()
        self._translate()
        if not self.inplace:
            super().run()
            return
        # A module that no longer compiles, or is gone, must not live on as its old build.
        compiled = f"*{sysconfig.get_config_var('EXT_SUFFIX')}"
        for old in Path("arena").rglob(compiled):
            old.unlink()
        super().run()
        # arena/core/staleness.py compares these checksums with the sources.
        used = [*SOURCES, *TYPES] if any(Path("arena").rglob(compiled)) else []
        lines = [f"{file.relative_to('arena')} {zlib.crc32(file.read_bytes())}\n" for file in used]
        Path("arena", f"{sys.implementation.cache_tag}.checksums").write_text("".join(lines))

    def _translate(self) -> None:
        """Turn the sources into C. This is not done on import, because pip imports this file three times."""
        from Cython.Build import cythonize

        translated = cythonize(
            self.extensions,
            nthreads=os.cpu_count() or 1,
            build_dir="build/c",
            shared_utility_qualified_name=extension(SHARED).name,
            compiler_directives=DIRECTIVES,
        )
        by_name = {each.name: each for each in translated}
        for each in self.extensions:
            each.sources = by_name[each.name].sources
            each.depends = by_name[each.name].depends
        # The largest go first, so that no core idles at the end.
        self.extensions.sort(key=lambda each: -os.path.getsize(each.sources[0]))


if __name__ == "__main__":  # Cython's worker processes may import this file.
    bot_folders = [".".join(manifest.parent.parts) for manifest in Path("bots").glob("*/bot.yaml")]
    setup(
        ext_modules=[*map(extension, SOURCES), extension(SHARED)],
        cmdclass={"build_ext": BuildEngine},
        packages=find_packages(include=["arena*"]) + [f"arena.{name}" for name in (*CARRIED, *bot_folders)],
        package_dir={"arena": "arena"} | {f"arena.{name}": name for name in CARRIED},
        package_data={
            "": ["*.yaml", "*.json", "*.npz", "*.pxd", "*.html", "*.css", "*.js", "py.typed"],
            "arena.docs": ["*.md", "*.png", "guides/*.md"],
            "arena.apps.site": ["pages/*"],
            "arena.apps.table": ["static/*"],
            "arena.bots": ["kits/*/*.*", "kits/*/src/*.*", "kits/*/.gitignore"],
        },
        include_package_data=False,
    )
