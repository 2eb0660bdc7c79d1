"""What the adapters share. Each judges a model on its library's own unconstrained scale."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np

from .density import Density, Differentiate, Evaluate
from .models import Params
from .problem import Random
from .program import Result

Draw = Callable[[Random, int], tuple[Params, Sequence[Any]]]

SCALES: dict[str, Callable[[Any], Any]] = {"{}": np.positive, "log({})": np.log,
                                           "logit({})": lambda p: np.log(p) - np.log1p(-p)}


def scale_of(value: Any, free: Any) -> str | None:
    """The one of SCALES that takes these draws to their unconstrained values."""
    with np.errstate(all="ignore"):
        return next((scale for scale, f in SCALES.items() if value.shape == free.shape
                     and np.allclose(f(value.astype(float)), free, atol=0)), None)


def require_names(given: Any, needed: Collection[str], what: str,
                  allowed: Collection[str] = ()) -> None:
    if not isinstance(given, Mapping):
        raise TypeError(f"simulate must give its {what} as a dict, but gave {given!r:.80}")
    for name in sorted(set(needed) - given.keys()):
        raise ValueError(f"the model has {name}, which the simulator's {what} lack")
    for name in sorted(given.keys() - {*needed, *allowed}):
        raise ValueError(f"the simulator's {what} have {name}, which is not among the model's: "
                         f"{', '.join([*needed, *allowed]) or 'it has none'}")


def require_shape(name: str, given: Any, needed: Any) -> None:
    if tuple(given) != tuple(needed):
        raise ValueError(f"{name} has the shape {tuple(map(int, needed))} in the model, but "
                         f"{tuple(given)} in the simulator")


def check_unconstrained(draw: Draw, unconstrain: Callable[[Params, Sequence[Any]], Params],
                        logp: Evaluate, gradient: Differentiate | None, options: Mapping[str, Any],
                        is_own_simulator: bool = False, first_index: int = 0) -> Result:
    """All these use the model's names. A verdict has tau as log(tau), if that is its scale."""
    __tracebackhide__ = True
    names: dict[str, str] = {}  # the model's, by the verdict's

    def simulate(rng: Random, count: int) -> tuple[Params, Sequence[Any]]:
        __tracebackhide__ = True
        params, data_sets = draw(rng, count)
        with np.errstate(all="ignore"):
            free = {name: x for name, x in unconstrain(params, data_sets).items() if x.size > 0}
        for name, x in free.items():
            for k in np.flatnonzero(~np.isfinite(x).reshape(count, -1).all(axis=1))[:1]:
                raise ValueError(f"the simulator drew {name} = {params[name][k]}, which is not "
                                 "within the model's support. If it has only rounded onto a "
                                 "boundary, use a prior with less mass there")
        if not names:
            names.update({(scale_of(params[name], x) or "unconstrained({})").format(name): name
                          for name, x in free.items()})
        return {label: free[name] for label, name in names.items()}, data_sets

    def in_model(points: Params) -> Params:
        return {names[label]: x for label, x in points.items()}

    def differentiate(points: Params, data_sets: Sequence[Any]) -> Params:
        assert gradient
        given = gradient(in_model(points), data_sets)
        return {label: given.get(names[label], np.zeros(x.shape)) for label, x in points.items()}

    result = Density(simulate, lambda points, *data: logp(in_model(points), *data), None,
                     differentiate if gradient else None, first_index).check(options)
    if is_own_simulator:
        result["summary"] += (" The model simulated itself, so this tests only its custom "
                              "distributions and factors.")
    return result
