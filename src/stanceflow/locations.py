"""Where the workflow's own files are: inside an installed package, or at the top of a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

WORKFLOW = _PACKAGE / "packaged" if (_PACKAGE / "packaged").is_dir() else _PACKAGE.parents[1]
RESOURCES = WORKFLOW / "resources"
