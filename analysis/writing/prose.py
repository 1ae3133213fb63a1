"""The templates that hold the sentences for readers."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from analysis.writing import wording
from plumbing.english import capitalized, plural, printable

_HELPERS: tuple[Callable[..., str], ...] = (
    *(wording.blank, wording.in_words, wording.number, wording.p_is, wording.proportion, wording.serial),
    *(wording.so_many_of, wording.span, wording.spelled, wording.t_test, wording.uncapitalized),
    *(wording.with_interval, capitalized, plural),
)


@dataclass(frozen=True)
class Prose:
    """One template of a package. Each of its macros is a method, which gives its text as one line."""

    package: str
    template: str

    def __getattr__(self, name: str) -> Callable[..., str]:
        macro = getattr(environment(self.package).get_template(self.template).module, name)
        return lambda *facts, **named: " ".join(macro(*facts, **named).split())


def _on_one_line(value: object) -> str:
    """Whatever is put into a template, as it may be a user's text: it can begin no other sentence or heading."""
    return re.sub(
        r"\s+", " ", printable(re.sub(r"\s", " ", f"{value:,g}" if isinstance(value, float) else str(value)))
    )


@cache
def environment(package: str, is_prose: bool = True) -> Environment:
    """The templates of a package, and those that all share."""
    found = Environment(
        loader=ChoiceLoader([PackageLoader(name, "templates") for name in (package, "analysis.writing")]),
        undefined=StrictUndefined,
        line_statement_prefix="%",
        trim_blocks=True,
        finalize=_on_one_line if is_prose else None,
    )
    found.globals |= {helper.__name__: helper for helper in _HELPERS}
    found.filters["in_words"] = wording.in_words
    found.filters["capitalized"] = lambda text: capitalized(text.strip())
    found.filters["call"] = lambda value, function: function(value)
    found.filters["as_probability"] = lambda value: f"{value:g}".removeprefix("0") or "0"
    return found
