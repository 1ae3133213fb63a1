import io

import docx

from analysis.analyze import analyze
from analysis.writing.files import MANUSCRIPT, report_files
from tests.analysis.made import PLAIN, answers, plain_rows, save, write_log


def manuscript(results):
    return docx.Document(io.BytesIO(report_files(results._report, results.simulated)[MANUSCRIPT]))


def prose(document):
    return "\n".join(paragraph.text for paragraph in document.paragraphs)


def test_it_is_written_from_the_logs_and_names_nobody(tmp_path):
    record = {
        "software": {
            "human-rademacher": "0.9",
            "psychopy": "2031.1",
            "python": "3.11.7",
            "system": "Windows-10-x",
        },
        "display": {
            "width": 1600,
            "height": 900,
            "keyboard": "ptb",
            "geometry": {"width_cm": 53.1, "distance_cm": 60},
        },
        "item_cm": 1.23,
        "item_deg": 1.175,
        "settings": {"sums": 10, "keys": {"a": "d", "b": "k"}},
    }
    for wrong, age, said in ((0, "18", "no"), (1, "20", "no"), (2, "25", "yes")):
        told = {"fields": {"age": age, "email": f"{age}@x"}, "interview": {"suspected_random": said}}
        write_log(tmp_path, f"Secret{age}", "word/noise/5", answers(5, wrong), **told, **record)
    write_log(tmp_path, "Secret", "word/noise/5", stop_after=2, status="stopped")
    document = manuscript(analyze(tmp_path))
    text = prose(document)
    for fact in (
        "Of the four who began, one stopped",
        "21.0 (SD = 3.6, range 18 to 25)",
        "[To be supplied: gender]",
        "PsychoPy 2031.1",
        "1600 × 900",
        "53.1 cm wide and 60 cm from the eyes",
        "items were 1.2 cm high",
        "The key D stood",
        "one of the three with random labels said yes",
        "no rule (N = 2), complexity changed by at most 0.40",
        "K. (2019). PsychoPy2",
    ):
        assert fact in text
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    assert "1.20" in cells and len(document.inline_shapes) == 1
    assert not any(word in " ".join([text, *cells]) for word in ("Secret", "@x"))
    assert "SIMULATED" not in document.sections[0].header.paragraphs[0].text


def test_a_typed_table_gets_blanks_and_no_guesses(tmp_path):
    table = save(tmp_path / "t.csv", [PLAIN, *plain_rows("1", "pe\x01t/noise/5", answers(5))])
    document = manuscript(analyze(table))
    marked = " ".join(run.text for p in document.paragraphs for run in p.runs if run.font.highlight_color)
    assert all(
        what in marked for what in ("apparatus", "how many began", "for how long", "suspected", "which keys")
    )
    assert not any(guess in prose(document) for guess in ("PsychoPy", "180", "with replacement"))


def test_every_page_of_simulated_data_is_marked(tmp_path):
    document = manuscript(analyze(write_log(tmp_path, "P1", source="simulated")))
    assert all("SIMULATED DATA" in section.header.paragraphs[0].text for section in document.sections)
