"""The paper's words. Their licence does not let us bundle them, so we download and recognise them."""

from collections.abc import Iterable
from pathlib import Path

from plumbing.errors import UserError
from stimuli.store.cache import cache_folder
from stimuli.store.documents import fingerprint

URL = (
    "https://raw.githubusercontent.com/concepticon/norare-data/9010c67f6e1fefbdb1c0761b5dfd69f932e77441"
    "/datasets/Medler-2005-Perceptual/raw/Medler-2005.tsv"
)
SHA256 = "c82e220843ed9a0670d47c09484236dc9ccc620e1f90f955719ef0ca08154843"
DATABASE = (
    "the Wisconsin Perceptual Attribute Ratings Database (Medler, Arnoldussen, Binder & Seidenberg, 2005). "
    "Licence: CC BY-NC 4.0, non-commercial use with credit."
)
# Fingerprints of the sorted words: the paper's 321, and the database's 1,402.
PAPERS_WORDS = "0977797e65fb03b453631a5c0b8b238ffa17b7c71b175e1650a50bc1679f226c"
ALL_WORDS = "20f9f5092fb25efe6042983198e59e0f9f85679acde04eb84a44181f6d60d28a"
_TIMEOUT_SECONDS = 20


def are_the_papers(words: Iterable[str]) -> bool:
    """Whether these are exactly the paper's 321 words."""
    return fingerprint(sorted(words)) == PAPERS_WORDS


def licence_applies(words: Iterable[str]) -> bool:
    """Whether these are the database's words, all of them or the paper's."""
    return fingerprint(sorted(words)) in (ALL_WORDS, PAPERS_WORDS)


def download() -> Path:
    """The pinned copy of the table, from the user's cache if it has been fetched before."""
    import pooch  # Slow to import, and most studies download nothing.

    pooch.get_logger().setLevel("WARNING")
    by_hand = f"or fetch {URL} on another computer and give that file with --words FILE."
    try:
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        return Path(
            pooch.retrieve(URL, f"sha256:{SHA256}", "Medler-2005.tsv", cache_folder(), None, downloader)
        )
    except OSError as error:
        raise UserError(
            f"The Wisconsin ratings could not be downloaded to {cache_folder()} ({type(error).__name__}). "
            f"Check the internet connection and try again, {by_hand}"
        ) from error
    except ValueError as error:
        raise UserError(
            "What was downloaded is not the Wisconsin ratings: its checksum differs, as when a network shows "
            f"a login page. Log in and try again, {by_hand}"
        ) from error
