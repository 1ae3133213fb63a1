"""Human Rademacher complexity: the public Python API.

Each name is imported when it is first used, so that the command starts quickly.
"""

# `python -m rademacher` runs this file while the working directory is still on sys.path, so it imports nothing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from analysis.analyze import analyze
    from analysis.results import Results
    from analysis.zhu2009.models.catalogue import model_complexity
    from plumbing.errors import UserError

_HOMES = {
    "Results": "analysis.analyze",
    "UserError": "plumbing.errors",
    "analyze": "analysis.analyze",
    "model_complexity": "analysis.zhu2009.models.catalogue",
}

__all__ = ["Results", "UserError", "analyze", "model_complexity"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'rademacher' has no attribute {name!r}")
    from importlib import import_module

    from rademacher.own_packages import load_own_packages

    load_own_packages()
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
