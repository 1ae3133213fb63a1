"""The [online] table of study.toml, which only `rademacher serve` reads."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from experiment.routines.wording import Section, Texts, text

ABOUT_THE_TASK = ("start", "no_aids", "used_aids")
"""Those of the texts that can change how people do the task."""

_WITHOUT_AN_EXPERIMENTER = {
    "finish": "Press {key_go_on} to finish.",
    "declined": "Thank you. The study will not begin.",
    "screened_out": "Thank you for your interest. Unfortunately, this study is meant for another group of people, "
    "so it ends here.",
}


def _web_address(url: str) -> str:
    if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).netloc):
        raise ValueError("give a whole address, which begins with https://")
    return url


WebAddress = Annotated[str, AfterValidator(_web_address)]


class OnlineTexts(Section):
    """What only people in a browser read."""

    start: str = text(
        "Please take part only if you can give the study your full attention until its end.\n\n"
        "It will fill your screen. Do not reload or leave this page.",
        "Before a slot is taken.",
    )
    start_button: str = text("Begin", "Its button.")
    no_aids: str = text(
        "Please rely on your memory and your eyes alone. Do not take notes, photographs or screenshots.\n\n"
        "Mistakes are expected, and are useful to us.",
        "Just before the task.",
    )
    used_aids: str = text(
        "Did you use notes, photographs, screenshots or any other aid?\n\n"
        "Your answer changes nothing about your payment or credit. It only helps us to read the results.",
        "After the task.",
    )
    ended: str = text("The session has ended. Thank you.", "The last page.")
    code: str = text("Your code is {participant}. Please keep it.", "Beneath it, where ids are given out.")
    return_button: str = text("Continue", "Its button, which leads back to the panel.")
    repeat: str = text("You have already taken part, and nobody can do so twice.", "For a repeat visitor.")
    elsewhere: str = text("Your session is open in another window. Please go on there.", "In a second tab.")
    full: str = text(
        "Thank you for your interest. This study has all the people that it needs.", "When it is full."
    )
    busy: str = text(
        "Too many people are taking part just now. Please try again in a few minutes.", "Past at_once."
    )
    too_small: str = text(
        "This window is too small for the study. Please enlarge it, or use a computer or a tablet.",
        "Under smallest_window.",
    )
    no_id: str = text(
        "This link lacks your id. Please use the link that you were given.", "Without a usable id."
    )
    again_button: str = text("Try again", "The button of those pages.")
    reconnecting: str = text("The connection was lost. Reconnecting…", "While the line is down.")


class Online(Section):
    """How people reach the study in a browser, and where they go afterwards."""

    id_parameter: str = Field(
        default="",
        description='The part of the link with the id, such as "PROLIFIC_PID". Empty gives out ids.',
    )
    finished_url: WebAddress = Field(
        default="", description="Where people go at the end. It may hold {participant}."
    )
    declined_url: WebAddress = Field(default="", description="Likewise, for those who do not consent.")
    screened_out_url: WebAddress = Field(default="", description="Likewise, for those who are not eligible.")
    stopped_url: WebAddress = Field(default="", description="Likewise, for every other ending.")
    at_once: int = Field(default=200, ge=1, le=1000, description="So many sessions may run at a time.")
    leave_minutes: float = Field(
        default=10,
        gt=0,
        le=240,
        description="Whoever gives no answer for so long has left, and frees their slot.",
    )
    smallest_window: tuple[int, int] = Field(default=(700, 520), description="A smaller one is turned away.")
    shared_devices: bool = Field(
        default=False, description="Let the next person begin in the same browser, as on a class's tablets."
    )
    texts: OnlineTexts = Field(default=OnlineTexts(), description="What only people in a browser read.")


def for_a_browser(texts: Texts) -> Texts:
    """The texts, without those of our own that send people to an experimenter."""
    usual = type(texts)()
    ours = (name for name in _WITHOUT_AN_EXPERIMENTER if getattr(texts, name) == getattr(usual, name))
    return texts.model_copy(update={name: _WITHOUT_AN_EXPERIMENTER[name] for name in ours})
