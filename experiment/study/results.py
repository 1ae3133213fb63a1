"""Which files in a folder are results that we wrote, and that nobody has changed since."""

import re
from contextlib import suppress
from pathlib import Path

from plumbing import ownership

REPORT = "report.html"
OF_ANALYZE, OF_OTHER_COMMANDS = "report", "results"
"""The jobs under which results are recorded."""

# Release 1.0.0 kept no checksums. Its files are known by the list in their page, and by how they begin.
_LIST = re.compile(rb'<meta name="rademacher-files" content="([^"]*)">')
_HEADERS = {
    "attribution": ("participant,condition,model,accuracy,tied",),
    "attrition": ("condition,source,medium,stimulus_set,protocol",),
    "blocks": ("participant,condition,block,noise,threshold",),
    "bounds": ("participant,domain,task,n,train_error",),
    "comparisons": ("first,second,noise,m_first,m_second", "n,first,second,m_first,m_second"),
    "complexity": ("domain,n,m,complexity,ci_low",),
    "conditions": ("condition,m,vote_model,vote_accuracy,graph_people",),
    "decay": ("condition,noise,m,decay,ci_low",),
    "errors": ("condition,noise,n,m,mean_error",),
    "evidence": ("kernel,evidence_2,published_evidence_2,weight_2,published_weight_2",),
    "exemplar_fit": ("domain,parameter,estimate,at_limit,recovered_median",),
    "group_comparisons": ("field,domain,task,n,measure",),
    "groups": ("field,domain,task,n,measure",),
    "guesses": ("participant,condition,block,noise,threshold",),
    "hyperparameters": ("length_scale,graph_weight,variance,intercept,agreement",),
    "model_ranking": ("domain,rank,model,distance,bias",),
    "models": ("model,domain,n,complexity,se",),
    "observations": ("observation,claim,sample,verdict,evidence",),
    "optima": ("labels,evidence,graph,nearest-l2,nearest-l1",),
    "overfitting": ("domain,n,m,complexity,overfitting",),
    "power": ("goal,domain,n,people,wanted",),
    "problems": ("file,reason,level",),
    "response_times": ("domain,task,n,source,medium",),
    "sensitivity": ("measure,domain,n,sample,m",),
    "sessions": (
        "participant,condition,mean_error,unmoved_share,egg_rt_median",
        "participant,domain,task,n,fit",
    ),
    "shares": ("condition,m,graph,nearest-l2,nearest-l1",),
    "trends": ("domain,m,raw_slope,slope,ci_low",),
    "twins": ("cards,graph,nearest-l2,nearest-l1,multi-vertical",),
    "vote_accuracy": ("condition,m,graph,nearest-l2,nearest-l1",),
    "votes": ("condition,m,item,x1,x2",),
}
_OF_NO_PAGE = {stem: _HEADERS[stem] for stem in ("models", "model_ranking", "exemplar_fit", "power")}
_FIGURE = re.compile(
    r"(complexity|overfitting|bounds|groups|error-log|error-loglog|decay|votes|shares|hyperparameters)(-\d)?"
)
_FIGURES_TABLE = {"models": "models.csv", "recovery": "exemplar_fit.csv", "power": "power.csv"}
_ONE_RUN_SECONDS = 600


def result_files(folder: Path) -> dict[str, str]:
    """The job that wrote each result, by its name within the folder."""
    recorded = ownership.recorded(folder)
    found = {name: job for name, job in _of_release_1(folder).items() if name not in recorded}
    found |= ownership.unchanged(folder)
    return {name: job for name, job in found.items() if job in (OF_ANALYZE, OF_OTHER_COMMANDS)}


def _of_release_1(folder: Path) -> dict[str, str]:
    page = _LIST.search(_opening(folder / REPORT))
    listed = page[1].decode(errors="replace").split() if page else []
    # Its `withdraw` deleted the page and left the rest, which in a study's own folder is ours all the same.
    in_a_study = folder.name == "results" and (folder.parent / "study.toml").is_file()
    found = {REPORT: OF_ANALYZE} if page else {}

    def is_of_analyze(name: str) -> bool:
        if name in listed:
            return (folder / name).stat().st_mtime < (folder / REPORT).stat().st_mtime + _ONE_RUN_SECONDS
        return in_a_study

    for stem, headers in _HEADERS.items() if page or in_a_study else _OF_NO_PAGE.items():
        for name in (f"{stem}.csv", f"{stem}_with_excluded.csv"):
            text = _opening(folder / name).decode(errors="replace")
            if text.startswith(headers) and text.partition("\n")[0].endswith("\r"):
                if stem in _OF_NO_PAGE:
                    found[name] = OF_OTHER_COMMANDS
                elif is_of_analyze(name):
                    found[name] = OF_ANALYZE
    for path in (folder / "figures").glob("*.p[nd][gf]"):
        name, is_of_a_table = f"figures/{path.name}", _FIGURES_TABLE.get(path.stem) in found
        if (is_of_a_table or (_FIGURE.fullmatch(path.stem) and is_of_analyze(name))) and is_our_drawing(path):
            found[name] = OF_OTHER_COMMANDS if is_of_a_table else OF_ANALYZE
    return found


def is_our_drawing(path: Path) -> bool:
    """Whether a PNG or PDF is as matplotlib saved it: an editor names itself, or appends to the PDF."""
    with suppress(OSError):
        data = path.read_bytes()
        return b"Matplotlib" in data and data.count(b"%%EOF") <= 1
    return False


def _opening(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(20_000)
    return b""
