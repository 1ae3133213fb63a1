"""A folder of images, with or without a table that describes them, as a pool."""

import io
from dataclasses import replace
from pathlib import Path

from PIL import Image

from plumbing.english import some_of
from plumbing.errors import UserError
from plumbing.progress import Progress
from stimuli.own.columns import read_candidates, scale_features
from stimuli.own.image_files import ImageFiles, find_images
from stimuli.own.item_table import ItemTable, read_item_table
from stimuli.own.pictures import picture_features, prepare
from stimuli.own.subfolders import subfolder_note, with_subfolder_columns
from stimuli.pool import Candidate, Pool
from stimuli.spec import DomainSpec
from stimuli.store.choice import match_key
from stimuli.store.documents import checksum, write_whole

_FROZEN = "frozen"


def image_pool(source: Path, table: Path | None, folder: Path, spec: DomainSpec, progress: Progress) -> Pool:
    """Every image of the source, prepared and written into `folder`."""
    if not table and (spec.sheet or spec.encoding):
        raise UserError("sheet and encoding apply only to a table. Set table, or remove them.")
    if spec.rating_column:
        raise UserError("rating_column applies only to words. For images, list it in feature_columns.")
    images = find_images(source, not_searched=folder / _FROZEN)
    paths = images.paths
    listed = read_item_table(table, spec.item_column, spec.sheet, spec.encoding) if table else None
    names_columns = bool(spec.weight_column or spec.rule_columns or spec.feature_columns)
    if not table and (spec.item_column or (names_columns and not images.subfolders)):
        raise UserError(
            "Columns are named, but no table. Set table to the file that has a row for each image or, for a rule, "
            "move every image into a subfolder for its category."
        )
    if images.subfolders and names_columns:
        listed = with_subfolder_columns(listed, images, spec)
    described = _describe(images, listed, spec) if listed else [Candidate(name) for name in paths]
    candidates, files = [], {}
    for candidate in described:
        picture, origin = _open(paths[candidate.id])
        png = io.BytesIO()
        picture.save(png, "PNG", compress_level=3)
        digest = checksum(png.getvalue())
        # Named by content, so that a later revision never overwrites what an earlier set shows.
        file = f"{_FROZEN}/{digest[:16]}.png"
        write_whole(folder / file, png.getvalue())
        files[file] = digest
        features = candidate.features or picture_features(picture)
        candidates.append(replace(candidate, features=features, image=file, origin=origin))
        progress("Preparing images", len(candidates), len(described))
    credit = f"The lab's own images, from the folder {source.resolve().name}."
    if copies := len(candidates) - len(files):
        credit += f" Images that are identical to another: {copies}."
    if images.subfolders:
        credit += f" {subfolder_note(images)}"
    if images.passed_over:
        credit += f" Other files and folders there, passed over: {images.passed_over}."
    credit = " ".join([credit, *(listed.notes if listed else [])])
    return Pool("image", "images", credit, scale_features(candidates), files)


def _describe(images: ImageFiles, listed: ItemTable, spec: DomainSpec) -> list[Candidate]:
    """Each image with what its row says. Every image needs a row, and every row an image."""
    table, paths = listed.path, images.paths
    described: dict[str, Candidate] = {}
    rows = read_candidates(listed, spec, listed.rows, rating=None)
    # A row that is repeated in another case says nothing new.
    for candidate in {repr(replace(row, id=match_key(row.id))): row for row in rows}.values():
        name = images.id_of(candidate.id)
        if name is None:
            raise UserError(
                f"{table} lists {candidate.id!r}, but there is no such image. Correct or remove the row. "
                f"The images have names such as {next(iter(paths))!r}."
            )
        if name in described:
            raise UserError(f"{table} has two rows for the image {paths[name].name}. Remove one.")
        described[name] = replace(candidate, id=name)
    if unlisted := [path.name for name, path in paths.items() if name not in described]:
        raise UserError(
            f"{table} has no row for {some_of(unlisted)}. "
            "Add a row for every image, or move the image out of the folder."
        )
    return [described[name] for name in paths]


def _open(path: Path) -> tuple[Image.Image, str]:
    """The prepared picture and the checksum of its file."""
    try:
        data = path.read_bytes()
        return prepare(data), checksum(data)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UserError(
            f"{path} cannot be read as an image: it is damaged, too large, or not what its name says. "
            "Save it again as PNG or JPEG, or move it out of the folder."
        ) from error
