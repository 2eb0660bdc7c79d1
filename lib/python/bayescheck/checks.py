"""The checks that send your code problems whose answers are known."""

import csv
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .problem import Problem, Random, SamplerProblem
from .program import Result, run
from .server import Answer


def replying(function: Answer, *keys: str) -> Answer:
    """The function may give the whole reply as a dict, or else the values of these keys."""
    def answer(problem: Problem, rng: Random) -> Any:
        __tracebackhide__ = True
        given = function(problem, rng)
        if isinstance(given, Mapping):
            return dict(given)
        if given is None or (len(keys) > 1 and len(given) != len(keys)):
            raise TypeError(f"your function must return {' and '.join(keys)}, or a dict")
        return dict(zip(keys, given if len(keys) > 1 else [given]))
    return answer


def check_sampler(kernel: Callable[[SamplerProblem, Random], Any], **options: Any) -> Result:
    """kernel(problem, rng) → each row of `problem.starts` after `problem.steps` steps.

    Or it returns a dict of those `states` and the `gradients` at the starts.
    """
    __tracebackhide__ = True
    answer = replying(lambda problem, rng: kernel(SamplerProblem(problem), rng), "states")
    return run(["sampler"], answer, options)


def check_filter(filter: Answer, **options: Any) -> Result:
    """filter(problem, rng) → (means, covs), after each of `problem.steps`.

    Or it returns a dict of those, and any of `loglik`, `smoothed_means` and `smoothed_covs`.
    """
    __tracebackhide__ = True
    return run(["filter"], replying(filter, "means", "covs"), options)


def check_extended(filter: Answer, **options: Any) -> Result:
    """As `check_filter`, but `problem.link` may be "tanh"."""
    __tracebackhide__ = True
    return run(["extended"], replying(filter, "means", "covs"), options)


def check_ensemble(update: Answer, **options: Any) -> Result:
    """update(problem, rng) → `problem.members` after the analysis. It needs the option `kind`."""
    __tracebackhide__ = True
    return run(["ensemble"], replying(update, "members"), options)


def check_distance(distance: Answer, **options: Any) -> Result:
    """distance(problem, rng) → W_p between `problem.a` and `problem.b`."""
    __tracebackhide__ = True
    return run(["distance"], replying(distance, "distance"), options)


def check_resampler(resample: Answer, **options: Any) -> Result:
    """resample(problem, rng) → the index of each new particle's parent, by `problem.weights`."""
    __tracebackhide__ = True

    def counts(problem: Problem, rng: Random) -> Any:
        __tracebackhide__ = True
        n = len(problem.weights)
        parents = np.asarray(resample(Problem(problem, weights=problem.weights.copy()), rng))
        if parents.dtype.kind not in "iu" or np.any((parents < 0) | (parents >= n)):
            raise ValueError(f"resample must return integers from 0 to {n - 1}, but gave {parents}")
        return np.bincount(parents.astype(int), minlength=n).tolist()

    def answer(problem: Problem, rng: Random) -> Any:
        return {"counts": [counts(problem, rng) for _ in range(problem.repeats)]}

    return run(["resampler"], answer, options)


def check_draws(exact: ArrayLike | Mapping[str, ArrayLike],
                moved: ArrayLike | Mapping[str, ArrayLike], **options: Any) -> Result:
    """Exact draws, and other such draws after your kernel has moved them.

    Each is an array with a draw in each row, or a dict of such arrays.
    """
    __tracebackhide__ = True
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder, name)) for name in ("exact", "moved")]
        for path, draws in zip(paths, (exact, moved)):
            columns = {}
            for name, values in (draws if isinstance(draws, Mapping) else {"x": draws}).items():
                table = np.asarray(values, float)
                for index in np.ndindex(table.shape[1:]):
                    columns[f"{name}{list(index) or ''}"] = np.moveaxis(table, 0, -1)[index]
            with open(path, "w", encoding="utf-8", newline="") as file:
                csv.writer(file, quoting=csv.QUOTE_ALL).writerow(columns)
                np.savetxt(file, np.column_stack(list(columns.values())), "%.17g", ",")
        return run(["draws", *paths], lambda problem, rng: None,
                   {"first_row": "header", "delimiter": ",", "columns": "*", **options})
