"""What pyproject.toml cannot say: the compiled modules, and the folders carried inside the package."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CARRIED = ("bots", "configs")

# A module is compiled when a .pxd file beside it gives its C types.
sources = [types.with_suffix(".py") for types in sorted(Path("arena").rglob("*.pxd"))]
extensions = cythonize(
    [
        Extension(".".join(source.with_suffix("").parts), [str(source)], extra_compile_args=["-O2", "-g0"])
        for source in sources
        if source.name != "bits.py"  # Its compiled form is the C intrinsics that bits.pxd names.
    ],
    build_dir="build/cython",
    compiler_directives={"language_level": 3, "annotation_typing": False, "cdivision": True},
)
for extension in extensions:
    extension.optional = True  # Without a C compiler the same files run as plain Python.

bot_folders = [".".join(manifest.parent.parts) for manifest in Path("bots").glob("*/bot.yaml")]
setup(
    ext_modules=extensions,
    packages=find_packages(include=["arena*"]) + [f"arena.{name}" for name in (*CARRIED, *bot_folders)],
    package_dir={"arena": "arena"} | {f"arena.{name}": name for name in CARRIED},
    package_data={"": ["*.yaml", "*.pxd", "py.typed"]},
    include_package_data=False,
)
