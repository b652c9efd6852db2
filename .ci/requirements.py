"""This script prints what the product and all its extras depend on."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for lines in (project["dependencies"], *project["optional-dependencies"].values()):
    print(*(line for line in lines if not line.startswith("skopa-arena[")), sep="\n")
