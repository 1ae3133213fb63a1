"""Reading other people's tables: how fast a long one is."""

import csv
import tempfile
import time
from pathlib import Path

from analysis import registry
from benchmarks.result import Result

ROWS = 200_000


def run() -> list[Result]:
    return [_long_table()]


def _long_table() -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "answers.csv"
        rows = (
            f"P{row // 40},word,noise,40,train,{'AB'[row % 2]},{'AB'[row % 3 > 0]},0.{row % 997}\n"
            for row in range(ROWS)
        )
        path.write_text(
            "participant,domain,task,n,role,label,response,rt\n" + "".join(rows), encoding="utf-8"
        )
        start = time.process_time()
        if len(registry.read([path]).events) != ROWS:
            raise RuntimeError("rows were lost")
        middle = time.process_time()
        with path.open(encoding="utf-8", newline="") as file:
            list(csv.DictReader(file))
        ours, bare = middle - start, time.process_time() - middle
    return Result(
        "read 200,000 answers, against csv.DictReader", ours, bare, "CPU s", "<= 20", ours <= 20 * bare
    )


if __name__ == "__main__":
    print(*run(), sep="\n")
