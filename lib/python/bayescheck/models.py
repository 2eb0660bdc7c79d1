"""The checks on a model of your own, which need only a way to simulate it."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .data import each_array
from .problem import Array, Problem, Random
from .program import Result, run

Params = dict[str, Any]  # numbers or arrays
Simulate = Callable[..., tuple[Params, Any]]
LogLikelihood = Callable[[Params, Any], Any]
LogPrior = Callable[[Params], Any]

GAUSSIAN_DRAWS = 15  # at which loglik is ranked
WEIGHTS = re.compile(r".*weight.*|(l|log_?)?w", re.IGNORECASE)


def copied(params: Any, source: str, dtype: Any = float) -> dict[str, Array]:
    """A copy, since your code may work in place."""
    if not isinstance(params, Mapping):
        raise TypeError(f"{source} must give a dict of numbers or arrays, but gave {params!r:.80}")
    return {name: np.array(value, dtype) for name, value in params.items()}


def simulated(simulate: Simulate, rng: Random, *count: int) -> tuple[Params, Any]:
    __tracebackhide__ = True
    given = simulate(rng, *count)
    if not isinstance(given, (tuple, list)) or len(given) != 2:
        raise TypeError(f"simulate must return (params, data), but gave {given!r:.80}")
    for name, value in copied(given[0], "simulate").items() if count else ():
        if value.shape[:1] != count:
            raise ValueError(f"with batch=True, simulate(rng, {count[0]}) must give that many "
                             f"replicates along the first axis, but {name} has {value.shape}")
    return given[0], given[1]


def shapes(arrays: dict[str, Array]) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in arrays.items()}


def stacked(rows: list[dict[str, Array]]) -> dict[str, Array]:
    first = shapes(rows[0])
    for row in rows:
        if shapes(row) != first:
            raise ValueError(f"the names and shapes {first} have changed to {shapes(row)}")
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def log_densities(params: Params, data: Any, loglik: LogLikelihood | None,
                  logprior: LogPrior | None) -> dict[str, Array]:
    __tracebackhide__ = True
    return (({"loglik": np.array(loglik(params, data), float)} if loglik else {})
            | ({"logprior": np.array(logprior(params), float)} if logprior else {}))


def check_model(simulate: Simulate, step: Callable[[Params, Any, Random], Params],
                loglik: LogLikelihood, logprior: LogPrior | None = None, *, batch: bool = False,
                **options: Any) -> Result:
    """Does your kernel keep the posterior of your model?

    simulate(rng) → (params, data), from the prior. step(params, data, rng) → params.
    loglik(params, data) and logprior(params) are numbers; the second sharpens the diagnosis.
    With batch=True it is simulate(rng, count), and all take and give replicates along a first axis.
    """
    __tracebackhide__ = True

    def replicate(steps: int, rng: Random, *count: int) -> list[dict[str, Array]]:
        __tracebackhide__ = True
        params, data = simulated(simulate, rng, *count)
        before = copied(params, "simulate") | log_densities(params, data, loglik, logprior)
        for _ in range(steps):
            params = step(params, data, rng)
            if not isinstance(params, Mapping):
                break
        return [before, copied(params, "step") | log_densities(params, data, loglik, logprior)]

    def answer(problem: Problem, rng: Random) -> Any:
        __tracebackhide__ = True
        if batch:
            before, after = replicate(problem.steps, rng, problem.count)
        else:
            pairs = [replicate(problem.steps, rng) for _ in range(problem.count)]
            before, after = (stacked(list(side)) for side in zip(*pairs))
        return {"before": before, "after": after,
                "shapes": {name: x.shape[1:] for name, x in before.items() if x.ndim > 1}}

    return run(["model"], answer, options)


def checked_chain(chain: Any, truth: dict[str, Array]) -> dict[str, Array]:
    """The draws of the truth's parameters, in their own types, so that a label stays an integer."""
    draws = copied(chain, "fit")
    for name, value in truth.items():
        if name not in draws or draws[name].shape[1:] != value.shape or draws[name].ndim == 0:
            raise ValueError(f"fit must give {name} in the shape {('draws', *value.shape)}, "
                             f"but gave {shapes(draws)}")
    if len({len(draws[name]) for name in truth}) > 1:
        raise ValueError("fit must give as many draws of each parameter")
    for name in draws.keys() - truth.keys():
        if WEIGHTS.fullmatch(name) and np.ptp(draws[name]) != 0:
            raise ValueError(f"fit gives {name}, but the check needs unweighted draws. Resample "
                             "them by their weights, or leave that key out if it is no weight")
    return {name: np.array(chain[name]) for name in truth}


def gaussian_draws(mean: Array, cov: Array, truth: dict[str, Array], rng: Random) -> Params:
    """From the correlations, so that no unit costs digits."""
    sds = np.sqrt(np.abs(np.diag(cov)))
    scales = np.where(sds > 0, sds, 1)
    values, vectors = np.linalg.eigh(cov / scales / scales[:, None])
    noise = rng.normal(size=(GAUSSIAN_DRAWS, len(mean))) * np.sqrt(values.clip(0))
    parts = np.split(mean + noise @ vectors.T * sds,
                     np.cumsum([value.size for value in truth.values()])[:-1], axis=1)
    return {name: x.reshape(-1, *truth[name].shape) for name, x in zip(truth, parts)}


def check_calibration(simulate: Simulate, fit: Callable[[Any, Random], Any],
                      loglik: LogLikelihood | None = None, logprior: LogPrior | None = None, *,
                      batch: bool = False, **options: Any) -> Result:
    """Is your whole inference right for your model?

    The other functions are as for `check_model`. fit(data, rng) → one chain after its warm-up: for
    each parameter, an array with the draws along its first axis. It is called twice on one data
    set. Or it returns a Gaussian's (mean, cov), in the order of the parameters, and may do without
    `loglik`; but then a fit that ignores some of the data passes.
    """
    __tracebackhide__ = True

    def at_draws(draws: Params, data: Any, outside: tuple[type[Exception], ...] = ()) -> Params:
        """The exceptions `outside` say that a draw is outside the support."""
        __tracebackhide__ = True
        if batch:
            count = len(next(iter(draws.values())))
            return log_densities(draws, each_array(data, lambda x: x[np.zeros(count, int)]),
                                 loglik, logprior)
        rows = []
        for draw in zip(*draws.values()):
            try:
                rows.append(log_densities(dict(zip(draws, draw)), data, loglik, logprior))
            except outside:
                rows.append({name: np.array(np.nan) for name, given
                             in (("loglik", loglik), ("logprior", logprior)) if given})
        return stacked(rows) if rows else {}

    def answer(_: Problem, rng: Random) -> Any:
        __tracebackhide__ = True
        params, data = simulated(simulate, rng, *[1] * batch)
        truth, own = copied(params, "simulate"), log_densities(params, data, loglik, logprior)
        one = data
        if batch:
            truth, own, one = each_array((truth, own, data), lambda x: x[0])
        reply: Params = {"truth": truth | own,
                         "shapes": {name: x.shape for name, x in truth.items() if x.ndim > 0}}
        first = fit(one, rng)
        if isinstance(first, tuple) and len(first) == 2:
            mean, cov = np.array(first[0], float), np.array(first[1], float)
            size = sum(value.size for value in truth.values())
            if own and mean.size == size and cov.size == size**2 and np.isfinite(cov).all():
                draws = gaussian_draws(mean.ravel(), cov.reshape(size, size), truth, rng)
                with np.errstate(all="ignore"):
                    reply["draws"] = at_draws(draws, data, (ValueError, ArithmeticError))
            return reply | {"mean": mean, "cov": cov}
        if loglik is None:
            raise TypeError("a chain needs loglik, or a fit that ignores the data would pass")
        reply["chains"] = []
        for is_first in True, False:
            chain = first if is_first else fit(one, rng)
            draws = checked_chain(chain, truth)
            reply["chains"].append(copied(draws, "fit") | at_draws(draws, data))
            if any(np.any(chain.get(key, False)) for key in ("divergent__", "diverging")):
                reply["complaint"] = "a transition diverged"
        return reply

    return run(["calibration"], answer, options)
