"""Makes sure that `analysis`, `experiment`, `stimuli` and `plumbing` are ours: lab folders are full of those names."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

_HOME = Path(__file__).resolve().parent.parent


def load_own_packages() -> None:
    """Import the four from beside this package, whatever comes first on `sys.path`."""
    for name in ("plumbing", "stimuli", "experiment", "analysis"):
        ours = _HOME / name / "__init__.py"
        if name in sys.modules:
            theirs = getattr(sys.modules[name], "__file__", None)
            if theirs is None or Path(theirs).resolve() != ours:
                raise ImportError(
                    f"This program has imported its own {name!r} ({theirs or 'a folder'}), and human-rademacher "
                    f"needs that name. Rename yours, for example to my_{name}."
                )
        elif (spec := spec_from_file_location(name, ours)) and spec.loader:
            sys.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])
