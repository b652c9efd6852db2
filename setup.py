"""What pyproject.toml cannot say: the compiled modules, and the folders carried inside the package."""

import os
import platform
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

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

bot_folders = [".".join(manifest.parent.parts) for manifest in Path("bots").glob("*/bot.yaml")]
setup(
    ext_modules=extensions,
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
