import shutil

import numpy as np
import pytest
from PIL import Image

from plumbing.errors import UserError
from stimuli.spec import DomainSpec
from stimuli.store.frozen import ensure, load, verify
from tests.stimuli.materials import ids

WHITE = (255, 255, 255)


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    Image.new("RGB", (40, 20), "red").save(folder / "wide.PNG")
    Image.new("RGB", (9, 9), "blue").save(folder / "small.bmp")
    return folder


def frozen(photos, **settings):
    return ensure(photos.parent, "photo", DomainSpec(source="photos", **settings))


def colour(item, across=0.5, down=0.5):
    with Image.open(item.image) as picture:
        assert (picture.format, picture.mode, picture.size) == ("PNG", "RGB", (512, 512))
        return picture.getpixel((int(across * 512), int(down * 512)))


def test_images_of_any_size_fill_one_square_in_their_own_proportions(photos):
    small, wide = frozen(photos).items
    assert colour(small, 0.01, 0.01) == (0, 0, 255)
    assert [colour(wide, 0.01, down) for down in (0.24, 0.26, 0.74, 0.76)] == [
        WHITE,
        (255, 0, 0),
        (255, 0, 0),
        WHITE,
    ]


def test_transparent_parts_are_white(photos):
    Image.new("RGBA", (8, 8), (0, 0, 0, 128)).save(photos / "half.png")
    Image.new("P", (8, 8), 0).save(photos / "clear.gif", transparency=0)
    items = frozen(photos).by_id
    assert (colour(items["half"]), colour(items["clear"])) == ((127, 127, 127), WHITE)


@pytest.mark.parametrize("file", ["phone.JPG", "phone.tif"])
def test_a_photo_is_turned_as_its_exif_says(photos, file):
    sideways = Image.new("L", (64, 64), 255)
    sideways.paste(0, (0, 0, 32, 64))
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways.save(photos / file, exif=exif)
    item = frozen(photos).by_id["phone"]
    assert (colour(item, 0.8, 0.2), colour(item, 0.2, 0.8)) == ((0, 0, 0), WHITE)


@pytest.mark.parametrize(
    ("file", "level"),
    [("deep.png", np.uint16(16448)), ("deep.tiff", np.uint16(16448)), ("deep.tif", np.float32(0.251))],
)
def test_deep_greys_keep_their_brightness(photos, file, level):
    Image.fromarray(np.full((8, 8), level)).save(photos / file)
    assert colour(frozen(photos).by_id["deep"]) == (64, 64, 64)


def test_a_cmyk_photo_keeps_its_colour(photos):
    Image.new("CMYK", (8, 8), (0, 255, 255, 0)).save(photos / "print.jpeg")
    assert colour(frozen(photos).by_id["print"]) == pytest.approx((255, 0, 0), abs=3)


def test_stray_files_are_passed_over_and_counted(photos):
    for stray in ("Thumbs.db", "notes.txt", ".DS_Store", "._wide.PNG"):
        (photos / stray).write_text("not a picture")
    (photos / "old").mkdir()
    domain = frozen(photos)
    assert ids(domain) == ["small", "wide"]
    assert "passed over: 3" in domain.note


def test_identical_images_are_pointed_out(photos):
    shutil.copy(photos / "small.bmp", photos / "small - Copy.bmp")
    assert "identical to another: 1" in frozen(photos).note


def test_files_that_share_a_stem_keep_their_extensions(photos):
    Image.new("RGB", (9, 9), "green").save(photos / "wide.jpg")
    assert ids(frozen(photos)) == ["small", "wide.PNG", "wide.jpg"]


def test_pixels_give_features_from_0_to_1(photos):
    Image.new("RGB", (9, 9), "black").save(photos / "dark.png")
    domain = frozen(photos)
    features = {item.id: dict(zip(domain.feature_names, item.features, strict=True)) for item in domain.items}
    assert features["dark"]["brightness"] == 0 and features["wide"]["brightness"] == 1
    assert features["wide"]["red_green"] == features["small"]["blue_yellow"] == 1


def test_a_table_gives_weights_rules_and_features(photos):
    (photos / "key.csv").write_text("file,w,warm,hue\nphotos\\WIDE.png,2,A,0\nsmall,1,B,240\n")
    domain = frozen(
        photos, table="photos/key.csv", weight_column="w", rule_columns=["warm"], feature_columns=["hue"]
    )
    assert [(item.id, item.weight, item.features) for item in domain.items] == [
        ("small", 1, (1,)),
        ("wide", 2, (0,)),
    ]
    assert domain.rules == {"warm": (-1, 1)}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file\nwide\n", r"no row for small\.bmp"),
        ("file\nwide\nsmall\ntall\n", "lists 'tall', but there is no such image"),
        ("file\nwide\nsmall\nwide.png\n", r"two rows for the image wide\.PNG"),
    ],
)
def test_the_table_and_the_folder_must_agree(photos, table, message):
    (photos.parent / "key.csv").write_text(table)
    with pytest.raises(UserError, match=message):
        frozen(photos, table="key.csv")


@pytest.mark.parametrize("file", ["broken.png", "phone.HEIC"])
def test_an_image_that_cannot_be_shown_is_named_and_not_skipped(photos, file):
    (photos / file).write_bytes((photos / "wide.PNG").read_bytes()[:50])
    with pytest.raises(UserError, match=file):
        frozen(photos)


def test_an_edited_image_waits_for_a_new_revision_and_the_old_set_keeps_its_picture(photos):
    first = frozen(photos)
    Image.new("RGB", (9, 9), "black").save(photos / "small.bmp")
    assert frozen(photos) == first
    second = frozen(photos, revision=2)
    assert second.stimulus_set != first.stimulus_set
    assert colour(second.by_id["small"]) == (0, 0, 0)
    assert colour(load(photos.parent, "photo", first.stimulus_set).by_id["small"]) == (0, 0, 255)


def test_images_may_be_kept_in_the_domains_own_folder(photos, tmp_path):
    shutil.copytree(photos, tmp_path / "stimuli/photo")
    for revision in (1, 2):
        domain = ensure(tmp_path, "photo", DomainSpec(source="stimuli/photo", revision=revision))
        assert ids(domain) == ["small", "wide"]


def test_a_missing_or_changed_picture_is_listed(photos):
    small, wide = frozen(photos).items
    assert verify(photos.parent, "photo") == []
    small.image.unlink()
    wide.image.write_bytes(wide.image.read_bytes() + b"\0")
    assert verify(photos.parent, "photo") == [
        f"stimuli/photo/frozen/{small.image.name} is missing",
        f"stimuli/photo/frozen/{wide.image.name} has changed",
    ]
