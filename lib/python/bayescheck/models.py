"""The checks on a model of your own, which need only a way to simulate it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .problem import Array, Problem, Random
from .program import Result, run

Params = dict[str, Any]  # numbers or arrays
Simulate = Callable[[Random], tuple[Params, Any]]
LogLikelihood = Callable[[Params, Any], Any]


def copied(params: Any, source: str) -> dict[str, Array]:
    """A copy, since your code may work in place."""
    if not isinstance(params, Mapping):
        raise TypeError(f"{source} must give a dict of numbers or arrays, but gave {params!r:.80}")
    return {name: np.array(value, float) for name, value in params.items()}


def simulated(simulate: Simulate, rng: Random) -> tuple[Params, Any]:
    __tracebackhide__ = True
    given = simulate(rng)
    if not isinstance(given, (tuple, list)) or len(given) != 2:
        raise TypeError(f"simulate must return (params, data), but gave {given!r:.80}")
    return given[0], given[1]


def shapes(arrays: dict[str, Array]) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in arrays.items()}


def stacked(rows: list[dict[str, Array]]) -> dict[str, Array]:
    first = shapes(rows[0])
    for row in rows:
        if shapes(row) != first:
            raise ValueError(f"the names and shapes {first} have changed to {shapes(row)}")
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def check_model(simulate: Simulate, step: Callable[[Params, Any, Random], Params],
                loglik: LogLikelihood, logprior: Callable[[Params], Any] | None = None,
                **options: Any) -> Result:
    """Does your kernel keep the posterior of your model?

    simulate(rng) → (params, data), from the prior. step(params, data, rng) → params.
    loglik(params, data) and logprior(params) are numbers; the second sharpens the diagnosis.
    """
    __tracebackhide__ = True

    def report(params: Params, data: Any, source: str) -> dict[str, Array]:
        __tracebackhide__ = True
        row = copied(params, source)
        row["loglik"] = np.array(loglik(params, data), float)
        if logprior is not None:
            row["logprior"] = np.array(logprior(params), float)
        return row

    def answer(problem: Problem, rng: Random) -> Any:
        __tracebackhide__ = True
        before, after = [], []
        for _ in range(problem.count):
            params, data = simulated(simulate, rng)
            before.append(report(params, data, "simulate"))
            for _ in range(problem.steps):
                params = step(params, data, rng)
                if not isinstance(params, Mapping):
                    break
            after.append(report(params, data, "step"))
        return {"before": stacked(before), "after": stacked(after)}

    return run(["model"], answer, options)


def check_calibration(simulate: Simulate, fit: Callable[[Any, Random], Any],
                      loglik: LogLikelihood | None = None, **options: Any) -> Result:
    """Is your whole inference right for your model?

    `simulate` and `loglik` are as for `check_model`. fit(data, rng) → one chain after its warm-up:
    for each parameter, an array with the draws along its first axis. It is called twice.
    Or it returns a Gaussian's (mean, cov), in the order of the parameters, and needs no `loglik`.
    """
    __tracebackhide__ = True

    def report(chain: Any, truth: dict[str, Array], data: Any, loglik: LogLikelihood) -> Params:
        __tracebackhide__ = True
        draws = copied(chain, "fit")
        for name, value in truth.items():
            if name not in draws or draws[name].shape[1:] != value.shape or draws[name].ndim == 0:
                raise ValueError(f"fit must give {name} in the shape {('draws', *value.shape)}, "
                                 f"but gave {shapes(draws)}")
        if len({len(draws[name]) for name in truth}) > 1:
            raise ValueError("fit must give as many draws of each parameter")
        each = zip(*(np.asarray(chain[name]) for name in truth))  # a label stays an integer
        return {name: draws[name] for name in truth} | {
            "loglik": [np.array(loglik(dict(zip(truth, draw)), data), float) for draw in each]}

    def answer(_: Problem, rng: Random) -> Any:
        __tracebackhide__ = True
        params, data = simulated(simulate, rng)
        truth = copied(params, "simulate")
        own = {"loglik": np.array(loglik(params, data), float)} if loglik else {}
        first = fit(data, rng)
        if isinstance(first, tuple) and len(first) == 2:
            return {"truth": np.concatenate([value.ravel() for value in truth.values()]),
                    "mean": first[0], "cov": first[1]}
        if loglik is None:
            raise TypeError("a chain needs loglik, or a fit that ignores the data would pass")
        chains = [report(first, truth, data, loglik)]
        return {"truth": truth | own,
                "chains": [*chains, report(fit(data, rng), truth, data, loglik)]}

    return run(["calibration"], answer, options)
