import gzip
import io
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from plumbing.errors import UserError
from plumbing.tables import read_rows

FRAME = pd.DataFrame({"a": [1.0]})


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


FILES = {
    "MATLAB": ("t.csv", saved(lambda file: savemat(file, {"a": 1}))),
    "Stata": ("t.dta", saved(FRAME.to_stata)),
    "Parquet": ("t", saved(FRAME.to_parquet)),
    "a NumPy array": ("t", saved(lambda file: np.save(file, [1]))),
    "NumPy arrays": ("t.npz", saved(lambda file: np.savez(file, [1]))),
    "Python objects": ("t", pickle.dumps([1.0, 2.0], protocol=4)),
    "SPSS": ("t", b"$FL2@(#) IBM SPSS STATISTICS" + bytes(40)),
    "an R data": ("t", gzip.compress(b"X\n\0\0\0\x03" + bytes(40))),
    "E-Prime data": ("t.EDAT3", b"\xd0\xcf\x11\xe0" + bytes(40)),
    "E-Run": ("t.txt", "\ufeff*** Header Start ***\r\n".encode("utf-16-le")),
}


@pytest.mark.parametrize("program", FILES)
def test_a_well_known_format_is_named_with_the_way_to_export_it(tmp_path, program):
    name, data = FILES[program]
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=f"It is .*{program}.*[Ee]xport"):
        read_rows(tmp_path / name)


def test_a_name_alone_refuses_nothing(tmp_path):
    with pytest.raises(UserError, match="cannot be read"):
        read_rows(tmp_path / "t.mat")
    (tmp_path / "t.mat").write_text("1,2\n")
    assert read_rows(tmp_path / "t.mat") == [["1", "2"]]
