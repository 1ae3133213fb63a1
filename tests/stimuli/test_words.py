import itertools
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from plumbing.errors import UserError
from stimuli.spec import DomainSpec
from stimuli.store.documents import checksum, fingerprint
from stimuli.store.frozen import ensure
from stimuli.words import wisconsin
from stimuli.words.features import form_features
from tests.stimuli.materials import RATINGS, ids, published, words_from


def vader(study, **settings):
    return ensure(study, "word", DomainSpec(source="vader", **settings))


def test_the_default_words_follow_the_papers_rule_and_say_that_they_are_not_its_words(tmp_path):
    domain = vader(tmp_path)
    assert domain.rules["emotion"] == (-1,) * 160 + (1,) * 161
    assert domain.rules["length"] == tuple(1 if len(word) > 5 else -1 for word in ids(domain))
    assert 150 <= domain.rules["length"].count(1) <= 171
    assert "not the paper's" in domain.note and "model-labelled" in domain.note
    assert "Copyright (c) 2016 C.J. Hutto" in (tmp_path / "stimuli/word/VADER-NOTICE.txt").read_text("utf-8")
    assert domain.stimulus_set == "vader-ea8da6fa"


def test_the_screened_words_are_plain_and_none_is_another_with_an_ending(tmp_path):
    words = set(ids(vader(tmp_path, keep="all")))
    assert all(word.isascii() and word.isalpha() and word.islower() and len(word) > 2 for word in words)
    endings = ("s", "d", "ed", "er", "ing", "ly", "y", "ful", "less", "ness", "ous", "ion", "ment", "al")
    stems = words | {word[:-1] for word in words if word.endswith("e") and len(word) > 4}
    assert not {stem + ending for stem in stems for ending in endings} & words


def test_twenty_default_words_can_be_left_out_at_each_end(tmp_path):
    before = ids(vader(tmp_path))
    unwanted = before[:20] + before[-20:]
    after = vader(tmp_path, leave_out=unwanted)
    assert len(after.items) == 321
    assert set(before) - set(ids(after)) == set(unwanted)


def test_a_left_out_word_gives_way_to_the_next_most_extreme(tmp_path):
    assert ids(words_from(tmp_path, RATINGS, keep=3)) == ["grief", "gift", "laughter"]
    assert ids(words_from(tmp_path, RATINGS, keep=3, leave_out=["GRIEF", "gift"])) == [
        "thorn",
        "meadow",
        "laughter",
    ]


def test_a_neutral_word_never_fills_a_gap(tmp_path):
    with pytest.raises(UserError, match="takes 3 below the midpoint 0 and 3 above it, but there are 2 and 3"):
        words_from(tmp_path, RATINGS, keep=6, leave_out=["grief"])


def test_ties_are_settled_by_the_alphabet(tmp_path):
    table = "word,valence\nmeal,2\nhoney,2\nsnub,-2\nrust,-2\n"
    assert ids(words_from(tmp_path, table, keep=2)) == ["rust", "meal"]


def test_a_left_out_word_that_is_not_there_is_named_with_the_nearest(tmp_path):
    with pytest.raises(UserError, match=r"\[domains.word\]: leave_out names 'murdr'.*Did you mean 'murder'"):
        vader(tmp_path, leave_out=["murdr"])


def test_words_lie_further_apart_than_shapes_with_valence_first(tmp_path):
    domain = vader(tmp_path)
    features = np.array([item.features for item in domain.items])
    assert domain.feature_names[0] == "valence"
    assert features.min() >= 0 and features.max() <= 1 and (np.diff(features[:, 0]) >= 0).all()
    distances = np.linalg.norm(features[:, None] - features, axis=2) + np.eye(321)
    assert distances.min() > 20 / 320


def test_words_that_share_letters_are_nearer_in_spelling():
    def distance(pair):
        return np.linalg.norm(np.subtract(*(list(form_features(word).values()) for word in pair)))

    alike = [("station", "nation"), ("bright", "fright"), ("thunder", "blunder"), ("доброта", "доброте")]
    unlike = itertools.combinations([first for first, _ in alike], 2)
    assert np.mean(list(map(distance, alike))) < 0.75 * np.mean(list(map(distance, unlike)))


def test_the_wisconsin_table_gives_the_papers_words(tmp_path):
    domain = ensure(tmp_path, "word", DomainSpec(source=str(published("Medler-2005.tsv"))))
    words = ids(domain)
    assert words[:3] + words[-3:] == ["rape", "killer", "funeral", "fun", "laughter", "joy"]
    assert words[159:161] == ["snub", "meal"] and "honey" not in words
    assert domain.rules["length"].count(1) == 165
    assert domain.stimulus_set.startswith("wisconsin-") and "CC BY-NC 4.0" in domain.note


def test_with_a_word_left_out_they_are_no_longer_the_papers_but_keep_the_licence(tmp_path):
    domain = ensure(tmp_path, "word", DomainSpec(source=str(published("Medler-2005.tsv")), leave_out=["joy"]))
    assert len(domain.items) == 321 and "honey" in domain.by_id
    assert not domain.stimulus_set.startswith("wisconsin-")
    assert "not the paper's" in domain.note and "CC BY-NC 4.0" in domain.note


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves a small table on the loopback address, in the place of the pinned one."""
    (tmp_path / "table.tsv").write_bytes(RATINGS.encode())
    running = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("RADEMACHER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(wisconsin, "URL", f"http://127.0.0.1:{running.server_port}/table.tsv")
    monkeypatch.setattr(wisconsin, "SHA256", checksum(RATINGS.encode()))
    words = sorted(line.split(",")[0] for line in RATINGS.splitlines()[1:])
    monkeypatch.setattr(wisconsin, "PAPERS_WORDS", fingerprint(words))
    monkeypatch.setattr(wisconsin, "ALL_WORDS", fingerprint(words))
    yield running
    stop(running)


def stop(server):
    server.shutdown()
    server.server_close()


def downloaded(study, **settings):
    return ensure(study, "word", DomainSpec(source="wisconsin", **settings))


def test_the_download_shows_its_licence_and_serves_later_studies_offline(tmp_path, server):
    first = downloaded(tmp_path / "first")
    assert first.stimulus_set.startswith("wisconsin-") and "CC BY-NC 4.0" in first.note
    stop(server)
    assert downloaded(tmp_path / "second").stimulus_set == first.stimulus_set
    assert words_from(tmp_path, RATINGS).stimulus_set == first.stimulus_set
    fewer = downloaded(tmp_path / "second", leave_out=["gift"])
    assert fewer.stimulus_set.startswith("words-") and "CC BY-NC 4.0" in fewer.note


def test_the_real_table_passes_the_pinned_checksum():
    assert checksum(published("Medler-2005.tsv").read_bytes()) == wisconsin.SHA256


def test_a_download_with_another_checksum_is_refused_and_not_kept(tmp_path, server):
    (tmp_path / "table.tsv").write_text("<html>Please log in</html>")
    with pytest.raises(UserError, match="checksum differs"):
        downloaded(tmp_path / "study")
    assert not list((tmp_path / "cache").iterdir())


def test_offline_the_message_offers_a_local_file(tmp_path, server):
    stop(server)
    with pytest.raises(UserError, match=r"could not be downloaded.*--words FILE"):
        downloaded(tmp_path / "study")
