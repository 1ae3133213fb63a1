"""The subfolders of a folder of images, as columns that a rule can use."""

from dataclasses import replace

from plumbing.english import some_of
from plumbing.errors import UserError
from stimuli.own.image_files import ImageFiles
from stimuli.own.item_table import ItemTable, heading_key
from stimuli.spec import DomainSpec

SUBFOLDER = "subfolder"


def with_subfolder_columns(listed: ItemTable | None, images: ImageFiles, spec: DomainSpec) -> ItemTable:
    """The lab's table, or else a list of the images, with a column for each subfolder: 1 in it, and 0 elsewhere.

    Of two subfolders, the first one's column is also called `subfolder`. A column of the lab's own is never replaced.
    """
    table = listed or ItemTable(
        images.source, [""], {row: [name] for row, name in enumerate(images.paths, 1)}, item_column=0
    )
    columns = [(folder.name, folder) for folder in images.subfolders]
    taken = set(map(heading_key, table.headings))
    if SUBFOLDER not in taken | {heading_key(name) for name, _ in columns}:
        if len(columns) == 2:
            columns.append((SUBFOLDER, images.subfolders[0]))
        elif SUBFOLDER in map(heading_key, spec.rule_columns):
            raise UserError(
                f'The rule "{SUBFOLDER}" needs two subfolders, and {images.source} has {len(columns)}. In '
                f"rule_columns, name the one whose images are to be A: {some_of((name for name, _ in columns), 'or')}."
            )
    columns = [(name, folder) for name, folder in columns if heading_key(name) not in taken]
    rows = {}
    for number, row in table.rows.items():
        name = images.id_of(row[table.item_column])
        own = images.paths[name].parent if name else None
        rows[number] = [*row, *("1" if folder == own else "0" for _, folder in columns)]
    return replace(table, headings=[*table.headings, *(name for name, _ in columns)], rows=rows)


def subfolder_note(images: ImageFiles) -> str:
    """A sentence for the domain's note."""
    return f"They lie in the subfolders {some_of(folder.name for folder in images.subfolders)}."
