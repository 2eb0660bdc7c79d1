"""What the adapters share. Each judges a model on its library's own unconstrained scale."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from .data import has_overflowed
from .density import Density, Differentiate, Evaluate, Indices, draws_of
from .models import Params, Simulate
from .problem import Random
from .program import Result

Draw = Callable[[Random, int], tuple[Params, Sequence[Any]]]

SCALES: dict[str, Callable[[Any], Any]] = {"{}": np.positive, "log({})": np.log,
                                           "logit({})": lambda p: np.log(p) - np.log1p(-p)}


def scale_of(value: Any, free: Any) -> str | None:
    """The one of SCALES that takes these draws to their unconstrained values."""
    with np.errstate(all="ignore"):
        return next((scale for scale, f in SCALES.items() if value.shape == free.shape
                     and np.allclose(f(value.astype(float)), free, atol=0, equal_nan=True)), None)


def require_names(given: Any, needed: Collection[str], what: str,
                  allowed: Collection[str] = ()) -> None:
    for name in sorted(set(needed) - given.keys()):
        raise ValueError(f"the model has {name}, which the simulator's {what} lack")
    for name in sorted(given.keys() - {*needed, *allowed}):
        raise ValueError(f"the simulator's {what} have {name}, which is not among the model's: "
                         f"{', '.join([*needed, *allowed]) or 'it has none'}")


def require_shape(name: str, given: Any, needed: Any) -> None:
    if tuple(given) != tuple(needed):
        raise ValueError(f"{name} has the shape {tuple(map(int, needed))} in the model, but "
                         f"{tuple(given)} in the simulator")


def named_draws(simulate: Simulate, rng: Random, count: int) -> tuple[Params, list[Params]]:
    """Each data set is a dict of arrays."""
    __tracebackhide__ = True
    params, data_sets = draws_of(simulate, rng, count)
    for data in data_sets:
        if not isinstance(data, Mapping | None):
            raise TypeError(f"simulate must give its data as a dict, but gave {data!r:.80}")
    return params, [{name: np.asarray(x) for name, x in (data or {}).items()} for data in data_sets]


@dataclass
class Unconstrained:
    """Its functions use the model's names. A verdict has tau as log(tau), if that is its scale."""

    draw: Draw
    unconstrain: Callable[[Params, Sequence[Any]], Params]
    logp: Evaluate
    gradient: Differentiate | None
    scales: dict[str, str] = field(default_factory=dict)
    drawn: int = 0
    dropped: int = 0

    def is_within_digits(self, name: str, free: Any) -> Any:
        """Further out a double is too coarse, so simulator and density are both cut there."""
        lowest, highest = {"log({})": (-690, 690), "logit({})": (-690, 30)}.get(
            self.scales[name], (-np.inf, np.inf))
        return ((free > lowest) & (free < highest)).reshape(len(free), -1).all(axis=1)

    def usable_draws(self, rng: Random, count: int) -> tuple[Params, list[Any]]:
        __tracebackhide__ = True
        params, data_sets = self.draw(rng, count)
        with np.errstate(all="ignore"):
            free = {name: x for name, x in self.unconstrain(params, data_sets).items() if x.size}
        self.scales = self.scales or {name: scale_of(params[name], x) or "unconstrained({})"
                                      for name, x in free.items()}
        usable = np.ones(count, bool)
        for name, x in free.items():
            is_within = self.is_within_digits(name, x)
            for k in np.flatnonzero(~is_within):
                has_rounded = np.any(params[name][k] == 0) or not np.isnan(x[k]).any()
                if not has_rounded or is_within.mean() < 0.5:
                    raise ValueError(f"the simulator drew {name} = {params[name][k]}, which is "
                                     "not within the model's support")
            usable &= is_within
        wild = np.flatnonzero(usable & [*map(has_overflowed, data_sets)])
        if wild.size:  # to leave out a data set changes no other's posterior
            values, _ = self.logp({name: x[wild] for name, x in free.items()}, data_sets, wild)
            usable[wild] = np.isfinite(values).ravel()
        self.drawn += count
        self.dropped += count - usable.sum()
        if self.dropped > 0.9 * self.drawn:
            raise ValueError("nearly every simulation overflows, or rounds onto a boundary")
        return {name: x[usable] for name, x in free.items()}, [*compress(data_sets, usable)]

    def simulate(self, rng: Random, count: int) -> tuple[Params, Sequence[Any]]:
        __tracebackhide__ = True
        free, data_sets = self.usable_draws(rng, count)
        while len(data_sets) < count:
            more, more_data = self.usable_draws(rng, max(count // 4, 64))
            free = {name: np.concatenate([x, more[name]]) for name, x in free.items()}
            data_sets += more_data
        return self.labelled({name: x[:count] for name, x in free.items()}), data_sets[:count]

    def labelled(self, values: Params) -> Params:
        return {scale.format(name): values[name] for name, scale in self.scales.items()}

    def evaluate(self, points: Params, data_sets: Sequence[Any], which: Indices) -> Any:
        __tracebackhide__ = True
        free = dict(zip(self.scales, points.values()))
        values, errors = self.logp(free, data_sets, which)
        is_within = np.all([self.is_within_digits(name, x) for name, x in free.items()], axis=0)
        return np.where(is_within, np.ravel(values), -np.inf), errors

    def differentiate(self, points: Params, data_sets: Sequence[Any]) -> Params:
        __tracebackhide__ = True
        assert self.gradient
        free = dict(zip(self.scales, points.values()))
        return self.labelled({name: 0 * x for name, x in free.items()}
                             | self.gradient(free, data_sets))

    def check(self, options: Mapping[str, Any], is_own_simulator: bool = False,
              first_index: int = 0) -> Result:
        __tracebackhide__ = True
        result = Density(self.simulate, self.evaluate, first_index=first_index,
                         gradient=self.differentiate if self.gradient else None,
                         is_unconstrained=True).check(options)
        if self.dropped:
            result["summary"] += (f" {self.dropped} of {self.drawn} simulations overflowed or "
                                  "rounded onto a boundary, and were left out.")
        if is_own_simulator:
            result["summary"] += (" The model simulated itself, so this tests only its custom "
                                  "distributions and factors.")
        return result
