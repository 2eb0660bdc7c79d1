"""The check of a log-density against its simulator. The data never leave this process."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .data import (Path, each_array, has_overflowed, joined, leaves, name_of, replaced, separated,
                   snapshot)
from .models import LogLikelihood, LogPrior, Params, Simulate, copied, simulated, stacked
from .problem import Problem, Random
from .program import Result, run

Indices = NDArray[np.intp]
Errors = dict[int, Exception]  # by the point that raised it

# Each takes points along a first axis, some data sets, and the data set of each point.
Evaluate = Callable[[Params, Sequence[Any], Indices], tuple[Any, Errors]]
Differentiate = Callable[[Params, Sequence[Any]], Params]

OUTSIDE_THE_SUPPORT = (ValueError, ArithmeticError, LookupError, AssertionError)
BATCH = 256  # always, since a compiler such as JAX starts anew for each size


@dataclass
class Density:
    """Answers the requests of `bayescheck check density`."""

    simulate: Callable[[Random, int], tuple[Params, Sequence[Any]]]
    logp: Evaluate
    logprior: Evaluate | None = None
    gradient: Differentiate | None = None
    first_index: int = 0
    is_unconstrained: bool = False
    params: Params = field(default_factory=dict)  # of the last replicates
    data_sets: Sequence[Any] = ()
    varying: list[tuple[Path, NDArray[Any], Path]] = field(default_factory=list)

    def check(self, options: Mapping[str, Any]) -> Result:
        __tracebackhide__ = True
        asked = options.get("with_") or []
        tags = [*(asked.split(",") if isinstance(asked, str) else asked),
                *["prior"] * bool(self.logprior), *["gradient"] * bool(self.gradient)]
        return run(["density"], self.answer, {**options, "with_": tags})

    def answer(self, request: Problem, rng: Random) -> Any:
        __tracebackhide__ = True
        if request.op == "simulate":
            self.params, self.data_sets = self.simulate(rng, request.count)
            return {"params": self.params, "first_index": self.first_index,
                    "unconstrained": self.is_unconstrained,
                    "shapes": {name: x.shape[1:] for name, x in self.params.items() if x.ndim > 1}}
        if request.op == "data":
            return {"names": self.name_varying_data()}
        function = getattr(self, request.op)
        if function is None:
            raise TypeError(f"with_ asks for {request.op}, which you have not given")
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if request.op == "gradient":
                return {"gradient": function(snapshot(self.params), self.data_sets)}
            return self.evaluate(function, request)

    def edited_points(self, request: Problem) -> Params:
        count = len(request.replicates)
        table = np.hstack([x.reshape(len(x), -1) for x in self.params.values()]).astype(float)
        table = table[request.replicates]
        table[request.edited.astype(int), request.indices.astype(int)] = request["values"]
        parts = np.split(table, np.cumsum([x[0].size for x in self.params.values()])[:-1], axis=1)
        return {name: part.reshape(count, *x.shape[1:]).astype(int if x.dtype.kind in "iu"
                                                               else x.dtype)
                for (name, x), part in zip(self.params.items(), parts)}

    def evaluate(self, function: Evaluate, request: Problem) -> Any:
        __tracebackhide__ = True
        data_sets, which = list(self.data_sets), request.replicates.copy()
        for point, datum in zip(request.get("swapped", ()), request.get("data", ())):
            data_sets.append(self.swapped(which[point], *self.varying[datum]))
            which[point] = len(data_sets) - 1
        given, errors = function(self.edited_points(request), data_sets, which)
        values = np.asarray(given, float).ravel()
        if values.size != len(which):
            raise ValueError(f"{request.op} must give one number for each point: add up its terms")
        changed = np.concatenate([request.edited, request.get("swapped", [])])
        own = np.flatnonzero(np.bincount(changed.astype(int), minlength=len(which)) == 0)
        if any(has_overflowed(data_sets[k]) for k in which[own[~np.isfinite(values[own])]]):
            raise OverflowError("the simulator's data overflow. Use a narrower prior")
        raised = [errors[point] for point in own if point in errors]
        if len(raised) == len(own) > 1:
            raise raised[0]
        return {"values": [x if math.isfinite(x) else None for x in values.tolist()],
                "complaint": repr(raised[0]) if raised else None}

    def name_varying_data(self) -> list[str]:
        all_leaves = [dict(leaves(data)) for data in self.data_sets]
        self.varying, names = [], []
        for path, first in all_leaves[0].items():
            if any(path not in own or own[path].shape != first.shape for own in all_leaves):
                continue
            values = np.array([own[path] for own in all_leaves])
            for index in np.argwhere(np.fmax.reduce(values) > np.fmin.reduce(values)).tolist():
                self.varying.append((path, values, tuple(index)))
                place = f"[{', '.join(str(k + self.first_index) for k in index)}]" if index else ""
                names.append(name_of(path) + place)
        return names

    def swapped(self, replicate: int, path: Path, values: NDArray[Any], index: Path) -> Any:
        """The entry comes from the next replicate in which it differs."""
        others = np.roll(values[(slice(None), *index)], -replicate)
        leaf = np.array(values[replicate])
        leaf[index] = others[np.argmax(others != others[0])]
        return replaced(self.data_sets[replicate], path, leaf[()])


def draws_of(simulate: Simulate, rng: Random, count: int) -> tuple[Params, list[Any]]:
    """From a simulator of one replicate. Integers stay integers."""
    __tracebackhide__ = True
    rows, data_sets = [], []
    for _ in range(count):
        params, data = simulated(simulate, rng)
        rows.append(copied(params, "simulate", None))
        data_sets.append(snapshot(data))
    return stacked(rows), data_sets


def for_each_replicate(function: Callable[[Params, Any], Params], points: Params,
                       data_sets: Sequence[Any]) -> Params:
    """Its dicts of arrays, along a first axis."""
    __tracebackhide__ = True
    return stacked([function(dict(zip(points, point)), data)
                    for data, *point in zip(data_sets, *points.values())])


def singly(function: LogLikelihood) -> Evaluate:
    def evaluate(points: Params, data_sets: Sequence[Any], which: Indices) -> tuple[Any, Errors]:
        __tracebackhide__ = True
        values = []
        errors: Errors = {}
        for k, (data_set, *point) in enumerate(zip(which.tolist(), *points.values())):
            try:
                values.append(function(dict(zip(points, point)), data_sets[data_set]))
            except OUTSIDE_THE_SUPPORT as error:
                errors[k] = error
                values.append(np.nan)
        if errors:  # a NaN must have the shape of the others
            values = [np.squeeze(value) for value in values]
        return values, errors
    return evaluate


def in_batches(function: LogLikelihood) -> Evaluate:
    """A batch that raises is tried point by point."""
    def evaluate(points: Params, data_sets: Sequence[Any], which: Indices) -> tuple[Any, Errors]:
        __tracebackhide__ = True
        data = joined(data_sets)
        values = np.full(len(which), np.nan)
        errors: Errors = {}

        def fill(some: Indices) -> None:
            __tracebackhide__ = True
            given = function({name: x[some] for name, x in points.items()},
                             each_array(data, lambda x: x[which[some]]))
            if np.shape(given) != some.shape:
                raise TypeError(f"with batch=True, {len(some)} points need as many values, but "
                                f"got the shape {np.shape(given)}")
            values[some] = given

        for some in np.split(np.arange(len(which)), range(BATCH, len(which), BATCH)):
            try:
                fill(np.resize(some, BATCH))
            except OUTSIDE_THE_SUPPORT:
                for k in some:
                    try:
                        fill(np.array([k]))
                    except OUTSIDE_THE_SUPPORT as error:
                        errors[int(k)] = error
        return values, errors
    return evaluate


def check_density(simulate: Simulate, logp: LogLikelihood, logprior: LogPrior | None = None,
                  gradient: Callable[[Params, Any], Params] | None = None, *, batch: bool = False,
                  **options: Any) -> Result:
    """Does your log-density agree with your simulator? No sampler is run.

    simulate(rng) → (params, data), from the prior; data may be None. logp(params, data) → the log
    posterior, up to a term in the data alone, and −inf outside the support. logprior(params) finds
    a wrong prior far sooner. gradient(params, data) → a dict like params. with_="normalised" asks
    that logp integrates to 1. batch=True is as for `check_model`.
    """
    __tracebackhide__ = True

    def simulate_many(rng: Random, count: int) -> tuple[Params, Sequence[Any]]:
        __tracebackhide__ = True
        if not batch:
            return draws_of(simulate, rng, count)
        params, data = simulated(simulate, rng, count)
        return copied(params, "simulate", None), separated(data, count)

    def differentiate(points: Params, data_sets: Sequence[Any]) -> Params:
        __tracebackhide__ = True

        def slopes(params: Params, data: Any) -> Params:
            assert gradient
            return copied(gradient(params, data), "gradient")

        given = (slopes(points, joined(data_sets)) if batch
                 else for_each_replicate(slopes, points, data_sets))
        return {name: np.zeros(x.shape) for name, x in points.items()
                if x.dtype.kind != "f"} | given

    evaluator = in_batches if batch else singly
    density = Density(simulate_many, evaluator(logp), gradient=differentiate if gradient else None)
    if logprior:
        prior = logprior
        density.logprior = evaluator(lambda params, _: prior(params))
    return density.check(options)
