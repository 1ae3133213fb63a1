"""Images in a subfolder for each category, and a list of words without a heading."""

import pytest
from PIL import Image

from plumbing.errors import UserError
from stimuli.spec import DomainSpec
from stimuli.store.frozen import ensure
from tests.stimuli.materials import CASES, ids, words_from

PETS = ("dogs/rex", "cats/tom", "cats/kit", "dogs/fido")


def pets(study, files=PETS, source="pets", **settings):
    for shade, name in enumerate(files):
        path = study / source / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (4, 4), shade).save(path)
    return ensure(study, "pet", DomainSpec(source=source, **settings))


def test_each_subfolder_is_a_column_for_a_rule(tmp_path):
    domain = pets(tmp_path, rule_columns=["subfolder", "Dogs"])
    assert ids(domain) == ["fido", "kit", "rex", "tom"]
    assert domain.rules == {"subfolder": (-1, 1, -1, 1), "dogs": (1, -1, 1, -1)}


def test_subfolders_are_searched_only_if_no_image_lies_above_them(tmp_path):
    assert ids(pets(tmp_path, ["a", "b", *PETS])) == ["a", "b"]


def test_frozen_copies_are_no_category(tmp_path):
    for revision in (1, 2):
        assert len(pets(tmp_path, source="stimuli/pet", revision=revision).items) == 4


def test_files_of_one_name_are_told_apart_by_their_subfolders_in_a_table_too(tmp_path):
    (tmp_path / "t.csv").write_text("file,old\npets\\dogs\\1.png,A\ncats/1,B\nfish/2.png,A\n")
    domain = pets(tmp_path, ["cats/1", "dogs/1", "fish/2"], table="t.csv", rule_columns=["old", "fish"])
    assert ids(domain) == ["cats/1", "dogs/1", "fish/2"]
    assert domain.rules == {"old": (-1, 1, 1), "fish": (-1, -1, 1)}


@pytest.mark.parametrize(
    ("more", "rule", "message"),
    [
        (["fish/nemo"], "subfolder", "needs two subfolders.*cats, dogs or fish"),
        (["fish/gold/nemo"], "cats", "only one level is searched"),
        (["cover"], "cats", "move every image into a subfolder"),
        ([], "cat", "Did you mean 'cats'"),
    ],
)
def test_subfolders_that_give_no_clear_rule_are_refused(tmp_path, more, rule, message):
    with pytest.raises(UserError, match=message):
        pets(tmp_path, [*PETS, *more], rule_columns=[rule])


def test_a_bare_list_keeps_its_first_word_and_is_the_same_set_as_with_a_heading(tmp_path):
    text = (CASES / "words-no-heading.txt").read_text()
    domain = words_from(tmp_path, text)
    assert (sorted(ids(domain)), len(domain.items)) == (sorted(text.split()), 12)
    assert "'kettle', is an item" in domain.note
    assert words_from(tmp_path, "word\n" + text, revision=2).stimulus_set == domain.stimulus_set


@pytest.mark.parametrize(
    "text", ["Haus\nBaum\nTisch\n", "cat\nice cream\ndog\nword\nitem\n", "猫\n狗\n鱼\n", ",cat\n,dog\n"]
)
def test_every_line_of_a_bare_list_is_an_item(tmp_path, text):
    assert sorted(ids(words_from(tmp_path, text))) == sorted(text.replace(",", "").splitlines())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Animals\ncat\ndog\n", "'Animals' may be a heading or an item"),
        ("stimuli\ncat\ndog\n", "'stimuli' may be a heading or an item"),
        ("my list\n\ncat\ndog\n", "'my list' may be a heading or an item"),
        ("spring\nword\ncat\ndog\n", "'word' may be a heading or an item"),
        ("cat 3.2\ndog 4.1\n", "its lines hold numbers"),
        ("cat,3.2\ndog,4.1\n", "add a row of headings above them"),
    ],
)
def test_a_list_that_may_have_a_heading_or_columns_is_not_guessed_at(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        words_from(tmp_path, text)
