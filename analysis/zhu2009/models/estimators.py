"""A lab's own model, with scikit-learn's `fit` and `predict`: loading it, and fitting it to samples."""

import copy
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, runtime_checkable

import numpy as np
from joblib import Parallel, delayed

from analysis.zhu2009.models.monte_carlo import Cell, Scores
from experiment.learners.base import Indices, Labels
from plumbing.errors import UserError, suggest

_BATCH = 50
# Below this many fits, starting the processes takes longer than a quick model's work.
_WORTH_PROCESSES = 1_000


@runtime_checkable
class Estimator(Protocol):
    def fit(self, features: Any, labels: Any, /) -> Any: ...

    def predict(self, features: Any, /) -> Any: ...


def estimator_scores(
    estimator: Estimator,
    cells: Sequence[Cell],
    replicates: int,
    seed: int,
    jobs: int | None,
    takes_items: bool = False,
) -> Iterator[Scores]:
    """The scores of every batch, in order. A prediction above 0 counts as A, so a regressor will do."""
    answer = _answering(estimator)

    def inputs(cell: Cell, items: Indices) -> Any:
        if takes_items:
            return np.array([str(item.image or item.id) for item in cell.domain.items], dtype=object)[
                items
            ].tolist()
        return cell.features[items]

    def task(cell: Cell, number: int, size: int) -> Any:
        rng = cell.stream(seed, number)
        items, labels = cell.draw(size, rng)
        asked, truth = cell.test(items, labels, rng)
        return delayed(answer)(
            inputs(cell, items), labels, inputs(cell, asked), truth, int(rng.integers(2**32))
        )

    workers = jobs or (-1 if len(cells) * replicates >= _WORTH_PROCESSES else 1)
    batches = [(cell, *batch) for cell in cells for batch in enumerate(cell.batches(replicates, _BATCH))]
    answered = Parallel(workers, backend="loky", return_as="generator")(task(*batch) for batch in batches)
    for (truth, predictions), (cell, *_) in zip(answered, batches, strict=True):
        yield cell.score(truth, np.array([_categories(each, truth.shape[1]) for each in predictions]))


def _categories(prediction: Any, n: int) -> Labels:
    values = np.ravel(prediction)
    if len(values) != n or values.dtype.kind not in "biuf" or np.isnan(values).any():
        raise UserError(
            f"The model's predict gave {values[:4].tolist()} ({len(values)} values) for {n} items. "
            "It must give one number for each item: above 0 for the label +1, otherwise for -1."
        )
    return np.where(values > 0, 1, -1)


def _answering(estimator: Estimator) -> Callable[..., tuple[Labels, list[Any]]]:
    """The workers' function. Being local, it travels to them as code, and it must use none of our modules:
    a worker that imported `analysis` might find a lab's own analysis.py."""

    def answer(samples: Any, labels: Any, tests: Any, truth: Any, seed: int) -> Any:
        # A model without a seed of its own draws from these two, as scikit-learn's do.
        numpy_state, python_state = np.random.get_state(), random.getstate()
        np.random.seed(seed)
        random.seed(seed)
        predictions = []
        try:
            for features, taught, asked in zip(samples, labels, tests, strict=True):
                model = copy.deepcopy(estimator)
                try:
                    model.fit(features.copy(), taught.copy())
                except ValueError:
                    if len(set(taught)) > 1:
                        raise
                    # Many classifiers refuse a single label, which they could only repeat.
                    predictions.append(np.full(len(asked), taught[0]))
                else:
                    predictions.append(model.predict(asked.copy()))
        finally:
            np.random.set_state(numpy_state)
            random.setstate(python_state)
        return truth, predictions

    return answer


def load_estimator(reference: str) -> Estimator:
    """The model that MODULE:NAME names: an object, or a class or function that makes one without arguments.

    MODULE is a .py file, a module in the working directory, or one that is installed.
    """
    where, _, name = reference.rpartition(":")
    if not where or not name.isidentifier():
        raise UserError(f"{reference!r} must read MODULE:NAME, such as my_models:Network.")
    try:
        module = _module(where)
        if not hasattr(module, name):
            known = [each for each in vars(module) if not each.startswith("_")]
            raise UserError(f"{where} has no {name!r}. {suggest(name, known)}")
        found: Any = getattr(module, name)
        if isinstance(found, type) or (callable(found) and not isinstance(found, Estimator)):
            found = found()
    except UserError:
        raise
    except (Exception, SystemExit) as error:  # The lab's code may raise anything.
        raise UserError(f"{reference} cannot be loaded: {type(error).__name__}: {error}") from error
    if not isinstance(found, Estimator):
        raise UserError(f"{reference} is not a model: it needs the methods fit and predict.")
    return found


def _module(where: str) -> ModuleType:
    file = Path(where if where.endswith(".py") else f"{where}.py").expanduser().absolute()
    # Last, so that the lab's other modules are found and none stands in for one of ours or of Python's.
    if (folder := str(file.parent)) not in sys.path:
        sys.path.append(folder)
    if not (file.is_file() or where.endswith(".py")):
        return import_module(where)
    # Under a name of its own, since the file may be called analysis.py or random.py.
    name = f"lab_{file.stem}"
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    finally:
        # What cannot be imported by its name travels to the worker processes as code.
        del sys.modules[name]
    return module
