"""Well-known files that are no tables to us, and how to get a table out of each."""

import codecs
from pathlib import Path
from typing import NamedTuple

NPY = b"\x93NUMPY"


class Format(NamedTuple):
    """A kind of file, with the ends of its names and the bytes that it may begin with."""

    name: str
    cure: str
    suffixes: tuple[str, ...]
    signatures: tuple[bytes, ...] = ()

    @property
    def refusal(self) -> str:
        return f"It is {self.name}, which is not read as a table. {self.cure}."


_FORMATS = (
    Format("an SPSS data file", "Export it from SPSS as CSV", (".sav", ".zsav"), (b"$FL2", b"$FL3")),
    Format("a Stata data file", "Export it from Stata with `export delimited`", (".dta",), (b"<stata_dta>",)),
    Format(
        "a SAS data file",
        "Export it from SAS as CSV with PROC EXPORT",
        (".sas7bdat", ".xpt"),
        (b"HEADER RECORD*******LIB",),
    ),
    Format(
        "a MATLAB data file",
        "Load it in MATLAB, and export it as CSV with writetable or writematrix",
        (".mat",),
        (b"MATLAB 5.0 MAT-file", b"MATLAB 7.3 MAT-file"),
    ),
    Format(
        "an R data file",
        "Load it in R, and export it with write.csv",
        (".rds", ".rda", ".rdata"),
        (b"X\n\0\0\0", b"RDX2\n", b"RDX3\n"),
    ),
    Format(
        "an E-Prime data file",
        "Open it in E-DataAid, and export it as text",
        (".edat", ".edat2", ".edat3", ".emrg", ".emrg2", ".emrg3"),
    ),
    Format(
        "E-Run's record of an E-Prime session",
        "Open the .edat file of the same name in E-DataAid, and export it as text",
        (),
        (b"*** Header Start ***", "\ufeff*** Header Start ***".encode("utf-16-le")),
    ),
    Format("a PsychoPy data file", "Use the .csv that PsychoPy exports beside it", (".psydat",)),
    Format("a JASP or jamovi file", "Export its data from that program as CSV", (".jasp", ".omv")),
    Format("a NumPy array", "Export it as CSV with numpy.savetxt", (".npy",), (NPY,)),
    Format("an archive of NumPy arrays", "Export one of them as CSV with numpy.savetxt", (".npz",)),
    Format(
        "a file of Python objects",
        "Load it in Python, and export it as CSV with pandas or numpy.savetxt",
        (".pkl", ".pickle", ".joblib", ".pt", ".pth", ".safetensors"),
        (b"\x80\x04\x95", b"\x80\x05\x95"),
    ),
    Format(
        "a Parquet or Arrow file",
        "Load it in pandas or R, and export it as CSV",
        (".parquet", ".feather", ".arrow"),
        (b"PAR1\x15", b"ARROW1\0"),
    ),
    Format(
        "JSON",
        "Export the results as CSV from the program that ran them, or flatten them with pandas.json_normalize",
        (".jsonl", ".ndjson"),
        (b'{"', b'{ "', b"{\n", b"{\r", b"[{", b"[ {", b"[\n", b"[\r"),
    ),
    Format("an HDF5 file", "Export the table in it as CSV", (".h5", ".hdf5"), (b"\x89HDF\r\n",)),
    Format("an SQLite database", "Export the table in it as CSV", (".sqlite",), (b"SQLite format 3\0",)),
    Format("an Apple Numbers file", "Export it from Numbers as CSV", (".numbers",)),
    Format(
        "a document",
        "Copy any table in it into a spreadsheet, and save that as CSV",
        (".doc", ".docx", ".rtf", ".pdf"),
        (b"%PDF-", b"{\\rtf"),
    ),
)


def refusal_by_content(data: bytes) -> str:
    """What to tell the user if the content begins as one of these formats does; else empty."""
    opening = data[:100].removeprefix(codecs.BOM_UTF8).lstrip()
    return next((each.refusal for each in _FORMATS if opening.startswith(each.signatures)), "")


def refusal_by_name(path: Path) -> str:
    """The same by the file's name. That proves less: MATLAB also writes plain text into a .mat file."""
    return next((each.refusal for each in _FORMATS if path.suffix.lower() in each.suffixes), "")
