"""This script prints each dependency of the product at the lowest version that pyproject.toml allows."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

TOOLS = ("docs", "test", "dev")
LEFT_OUT = ("skopa-arena", "torch")
"""An old PyTorch comes with gigabytes of CUDA libraries."""

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = [line for extra, lines in project["optional-dependencies"].items() if extra not in TOOLS for line in lines]
for requirement in map(Requirement, project["dependencies"] + extras):
    if requirement.name in LEFT_OUT:
        continue
    (lowest,) = (bound.version for bound in requirement.specifier if bound.operator == ">=")
    requirement.specifier = SpecifierSet(f"=={lowest}")
    print(requirement)
