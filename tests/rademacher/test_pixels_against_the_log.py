"""What a real window shows, read from its pixels, is what the log says was shown."""

import time

import numpy as np
import pytest
from PIL import Image

from experiment.paradigms.manifold.bins import Bins
from experiment.routines.layout import Layout
from stimuli.hatchlings.bird import bird
from stimuli.hatchlings.snake import snake
from tests.eyes import patches, split_off_last_line, which_picture, which_text
from tests.lab import make_study, only_log, rows

REMINDERS = {f"Press {key} for {name}": (key.lower(), name) for key in "FJ" for name in "AB"}


def pictures_of(domain, ids):
    return {name: Image.open(domain.by_id[name].image) for name in ids}


def is_alike(first, second):
    """Neighbouring shapes differ by less than a resized screenshot can tell."""
    return first == second or (first.isdecimal() and abs(int(first) - int(second)) <= 12)


@pytest.mark.parametrize("kind", ["shape", "word"])
def test_the_2009_items_labels_and_key_reminders(workstation, tmp_path, kind):
    changes = ("study_seconds=1.5", "sums=0", "practice=false", "blank_seconds=0.02")
    study = make_study(tmp_path / "s", {f"{kind}/noise/8": 1}, *changes)
    workstation.run(study.path, "P1")
    workstation.turn("welcome"), workstation.turn("before study"), workstation.until("study")
    studied, tested = workstation.screenshot(), []
    workstation.turn("before test")
    for trial, key in enumerate("fjjffjfj", 1):
        workstation.until(f"test {trial}")
        tested.append(workstation.screenshot())
        workstation.press(key)
    workstation.until("after test")
    log, domain = only_log(study.logs("human")), study.domains()[kind]
    items = {row["item"] for row in rows(log, "study")}

    def item_in(image):
        return (
            which_text(image, items) if kind == "word" else which_picture(image, pictures_of(domain, items))
        )

    cards = [box for box in patches(studied) if box[3] - box[1] > 60]
    for (left, top, right, bottom), row in zip(cards, rows(log, "study"), strict=True):
        item, label = split_off_last_line(studied.crop((left + 3, top + 3, right - 3, bottom - 3)))
        assert is_alike(item_in(item), row["item"])
        assert which_text(label, "AB", bold=True) == row["label"]
    assert sorted((row["item"], row["label"]) for row in rows(log, "test")) == sorted(
        (row["item"], row["label"]) for row in rows(log, "study")
    )
    for screen, row in zip(tested, rows(log, "test"), strict=True):
        item, line = split_off_last_line(screen)
        halves = (line.crop((x, 0, x + line.width // 2, line.height)) for x in (0, line.width // 2))
        meaning = dict(REMINDERS[which_text(half, REMINDERS)] for half in halves)
        assert is_alike(item_in(item), row["item"])
        assert meaning[row["key"]] == row["response"]


def test_the_eggs_their_animals_and_the_key_reminders(workstation, tmp_path):
    changes = ("noise=[0.4]", "eggs=6", "guess_every=6", "practice=false")
    study = make_study(tmp_path / "s", {"random": 1}, *changes, preset="active")
    workstation.run(study.path, "P1")
    for page in ("welcome", "eggs", "how", "planet 1"):
        workstation.turn(page)
    screens = []
    for n in range(1, 7):
        workstation.turn(f"egg {n}")
        workstation.until(f"outcome {n}")
        screens.append(workstation.screenshot())
        time.sleep(0.25)
        workstation.press("space")
    workstation.until("guess 1")
    guessing = workstation.screenshot()
    logged = rows(only_log(study.logs("human")), "outcome")
    eggs = pictures_of(study.domains()["shape"], {"000", "160", "320", *(row["item"] for row in logged)})
    animals = {"snake": snake(300, 300), "bird": bird(300, 300)}
    for screen, row in zip(screens, logged, strict=True):
        rest, foot = split_off_last_line(screen)
        animal, name = split_off_last_line(rest.crop((780, 170, 1366, rest.height)))
        assert is_alike(which_picture(rest.crop((0, 170, 610, rest.height)), eggs), row["item"])
        assert (
            which_picture(animal, animals)
            == which_text(name, ("Snake", "Bird"), True).lower()
            == row["outcome"]
        )
        assert (
            which_text(foot, [f"Press {key} to go on." for key in ("Space", "Enter", "F")])
            == "Press Space to go on."
        )
    ends = (split_off_last_line(guessing.crop((x, 200, x + 440, 560)))[0] for x in (0, 926))
    assert [which_picture(end, animals) for end in ends] == ["snake", "bird"]


@pytest.mark.quick
def test_the_cards_their_bins_and_the_pinned_labels(workstation, tmp_path):
    study = make_study(tmp_path / "s", {"grid/4": 1}, "practice=false", preset="manifold")
    bins = Bins.fitting(82, Layout.within((1366, 768)))
    workstation.run(study.path, "P1")
    for page in ("welcome", "highlighting", "before sort"):
        workstation.turn(page)
    workstation.until("sort")
    steps = [
        (
            "mousemove",
            *place.center,
            "mousedown",
            1,
            "mousemove",
            *bins.boxes[1 if k % 3 else -1].center,
            "mouseup",
            1,
        )
        for k, place in enumerate(bins.places[0][:78])
    ]
    workstation.xdotool(*(step for drag in steps for step in drag))
    for _ in range(300):
        screen = workstation.screenshot()
        if max(screen.getpixel((bins.button.x + 12, bins.button.center[1]))) < 60:
            break
        time.sleep(0.1)
    workstation.xdotool("mousemove", *bins.button.center, "click", 1)
    workstation.until("interview")
    log, pixels = only_log(study.logs("human")), np.asarray(screen.convert("RGB"), dtype=int)
    crossings, points = [], []
    for row in rows(log, "result"):
        x, y, w, h = bins.places[-1 if row["bin"] == "left" else 1][int(row["place"]) - 1]
        card = pixels[y : y + h, x : x + w]
        ink = card.max(axis=-1) < 110
        crossings.append((ink.sum(axis=0).argmax(), h - ink.sum(axis=1).argmax()))
        points.append((float(row["x1"]), float(row["x2"])))
        red, _, blue = card[1, 1]
        assert (abs(red - blue) > 100) == bool(row["label"]) and (x < 683) == (row["bin"] == "left")
        assert not row["label"] or (red > blue) == (row["bin"] == "left")
        assert (row["label"] + row["response"] == "A") == (row["bin"] == rows(log)[0]["a_bin"])
    assert len(points) == 82
    for seen, logged in zip(np.transpose(crossings), np.transpose(points), strict=True):
        line = np.polyfit(logged, seen, 1)
        assert line[0] > 30 and np.abs(np.polyval(line, logged) - seen).max() < 1.5
    names = ("▲ Red", "■ Blue")
    for x, name, channel in ((100, names[0], 0), (1010, names[1], 2)):
        head = pixels[4:26, x : x + 250]
        assert head[0, 0].argmax() == channel
        assert (
            which_text(Image.fromarray(np.uint8(255 * (head.min(axis=-1) < 150))), names, bold=True) == name
        )
