"""What your function is given."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Random = np.random.Generator

# Each g, and its derivative.
LINKS: dict[str, tuple[Any, Any]] = {"identity": (np.positive, np.ones_like),
                                     "tanh": (np.tanh, lambda x: 1 - np.tanh(x)**2),
                                     "square": (np.square, lambda x: 2 * x)}


class Problem(dict[str, Any]):
    """The keys of a request, with its lists of numbers as arrays. `problem.H` is `problem["H"]`."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"the problem has no {key}, but only {', '.join(self)}")
        return self[key]


def with_arrays(json: Any) -> Any:
    if isinstance(json, dict):
        return Problem({key: with_arrays(value) for key, value in json.items()})
    if not isinstance(json, list):
        return json
    if json and isinstance(json[0], dict):
        return [with_arrays(item) for item in json]
    return np.array(json, float if None in json else None)  # a null becomes NaN


class SamplerProblem(Problem):
    """The prior N(mean, cov), cut to [lower, upper], and y = H·g(x) + N(0, R).

    Each method takes one point, or an array with a point in each row. A bound may be infinite.
    """

    def __init__(self, request: Problem) -> None:
        super().__init__(request)
        for key, none in ("lower", -np.inf), ("upper", np.inf):
            bound = self.get(key, np.full(len(self.mean), np.nan))
            self[key] = np.where(np.isnan(bound), none, bound)

    @property
    def key(self) -> str:
        """The same for all requests with one target, so that a compiled model can be kept."""
        keys = "mean", "cov", "H", "R", "y", "lower", "upper"
        return repr([self["link"], *(self[key].tolist() for key in keys)])

    def potential(self, x: ArrayLike) -> Any:
        """Φ = ½‖y − H·g(x)‖² in the metric of R, which is −log likelihood; infinite off the box."""
        x = np.asarray(x)
        outside = ((x < self["lower"]) | (x > self["upper"])).any(axis=-1)
        return np.where(outside, np.inf, (self._misfit(x)**2).sum(axis=-1) / 2)[()]

    def log_density(self, x: ArrayLike) -> Any:
        """Of the posterior, up to a constant."""
        return -(self._deviation(x)**2).sum(axis=-1) / 2 - self.potential(x)

    def gradient(self, x: ArrayLike) -> Any:
        """Of the log-density. It takes no notice of the box."""
        x = np.asarray(x)
        slope = LINKS[self["link"]][1](x)
        return (slope * (self._misfit(x) @ self._whiten_data @ self["H"])
                - self._deviation(x) @ self._whiten_prior)

    def _misfit(self, x: Array) -> Any:
        link = LINKS[self["link"]][0]
        return (self["y"] - link(x) @ self["H"].T) @ self._whiten_data.T

    def _deviation(self, x: ArrayLike) -> Any:
        return (np.asarray(x) - self["mean"]) @ self._whiten_prior.T

    @cached_property
    def _whiten_prior(self) -> Any:
        return np.linalg.inv(np.linalg.cholesky(self["cov"]))

    @cached_property
    def _whiten_data(self) -> Any:
        return np.linalg.inv(np.linalg.cholesky(self["R"]))
