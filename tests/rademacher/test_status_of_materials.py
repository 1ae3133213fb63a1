from tests.lab import edit, make_study, rademacher


def test_status_fails_while_a_table_of_materials_cannot_be_read_and_freezes_nothing(tmp_path):
    study = edit(make_study(tmp_path / "s", {"word/noise/2": 1}), 'source = "vader"', 'source = "own.csv"')
    table, before = study.path / "own.csv", set((study.path / "stimuli").rglob("*"))
    table.write_bytes(b"PK\x03\x04 cut off")
    ran = rademacher("status", study.path)
    assert ran.status == 1 and "own.csv" in ran.output and "planned" in ran.output
    table.write_text("word\n" + "".join(f"w{letter}\n" for letter in "abcdefghijkl"))
    assert rademacher("status", study.path).status == 0
    assert set((study.path / "stimuli").rglob("*")) == before
    study.domains()
    table.unlink()
    assert rademacher("status", study.path).status == 0, "a station needs only the frozen items"
