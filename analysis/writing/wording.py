"""Numbers and lists as a results section writes them."""

import math
import re
from collections.abc import Callable, Iterable

from plumbing.english import capitalized, plural

MOST_IN_PROSE = 12
_SMALL_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
Written = Callable[[float, int], str]
"""`number` or `proportion`."""
BLANK = re.compile(r"\[To be supplied: [^\]]*\]")


def blank(what: str) -> str:
    """A visible gap for what the data cannot tell. The page and the manuscript highlight it."""
    return f"[To be supplied: {what}]"


def number(value: float, digits: int = 2) -> str:
    """Rounded, with a true minus sign and no negative zero; a dash for NaN."""
    if math.isnan(value):
        return "–"
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def proportion(value: float, digits: int = 2) -> str:
    """A number that cannot exceed 1, as APA style writes it: .35."""
    text = number(value, digits)
    return text.replace("0.", ".", 1) if text.lstrip("−").startswith("0.") else text


def in_words(how_many: int) -> str:
    """A count as APA style writes it: in words under 10."""
    return _SMALL_NUMBERS[how_many] if 0 <= how_many < len(_SMALL_NUMBERS) else f"{how_many:,}"


def spelled(how_many: int, one: str, many: str = "") -> str:
    """As in "two arms", "no arms" and "12 arms"."""
    return f"{in_words(how_many) if how_many else 'no'} {plural(how_many, one, many)}"


def so_many_of(some: int, total: int, one: str) -> str:
    """As in "three of the eight cells", "both cells" and "none of the 12 cells"."""
    if total == 1:
        return f"the only {one}" if some else f"no {one}"
    if total == 2 and some != 1:
        return f"both {one}s" if some else f"neither {one}"
    return f"all {spelled(total, one)}" if some == total else f"{in_words(some)} of the {spelled(total, one)}"


def serial(things: Iterable[object], last: str = "and") -> str:
    """A list with APA style's comma before its last part: "5, 10, and 20"."""
    words = [str(thing) for thing in things]
    return f"{', '.join(words[:-1])}, {last} {words[-1]}" if len(words) > 2 else f" {last} ".join(words)


def uncapitalized(text: str) -> str:
    """A sentence's text, to go on from other words."""
    return text[:1].lower() + text[1:]


def p_value(p: float) -> str:
    """As in ".031" and "< .001"."""
    if p < 0.001:
        return "< .001"
    return "> .999" if p > 0.999 else number(p, 3).removeprefix("0")


def p_is(p: float, name: str = "p") -> str:
    """As in "p = .031" and "p < .001"."""
    if math.isnan(p):
        return "no test possible"
    text = p_value(p)
    return f"{name} {text}" if text[0] in "<>" else f"{name} = {text}"


def interval(low: float, high: float, digits: int = 2, written: Written = number) -> str:
    """As in "[0.10, 0.42]"; a dash if there is none."""
    return "–" if math.isnan(low) else f"[{written(low, digits)}, {written(high, digits)}]"


def t_test(t: float, df: float, p: float, name: str = "p") -> str:
    """As in "t(17.3) = 2.35, p = .031"."""
    if math.isnan(p):
        return p_is(p)
    return f"t({number(df, 1).removesuffix('.0')}) = {number(t)}, {p_is(p, name)}"


def with_interval(value: float, low: float, high: float, digits: int = 2, written: Written = number) -> str:
    """As in "0.26, 95% CI [0.10, 0.42]", or the value alone if there is no interval."""
    return written(value, digits) + (
        "" if math.isnan(low) else f", 95% CI {interval(low, high, digits, written)}"
    )


def in_title_case(text: str) -> str:
    """As in "Accuracy on the Studied Items"."""
    small = ("a", "an", "and", "at", "by", "for", "in", "of", "on", "the", "to")
    return capitalized(" ".join(word if word in small else capitalized(word) for word in text.split()))


def span(values: Iterable[float]) -> str:
    """As in "5 to 40", or "5" if all are equal."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(f"{end:,g}" for end in (ordered[0], ordered[-1])))
