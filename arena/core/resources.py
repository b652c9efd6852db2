"""The location of the bundled bots, configs and manual: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """Return the path of the bundled folder `bots`, `configs` or `docs`."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
