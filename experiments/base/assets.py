"""Where templates/, static/ and docs/ are. A wheel carries them inside the site's package, and a checkout beside it."""

from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
_PACKAGED = _ROOT / "minijudge_web"
ASSETS_DIR = _PACKAGED if (_PACKAGED / "templates").is_dir() else _ROOT
