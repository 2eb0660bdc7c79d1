"""Checks a NumPyro model against your simulator, against a second model, or against itself."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from .data import joined, separated
from .density import BATCH, in_batches
from .models import Params, Simulate
from .problem import Random
from .program import Result
from .unconstrained import Draw, Unconstrained, named_draws, require_names, require_shape

Model = Callable[..., Any]


def random_sites(model: Model, key: Any, args: Sequence[Any]) -> dict[str, Any]:
    """All but its factors."""
    from numpyro import distributions, handlers
    trace = handlers.trace(handlers.seed(model, key)).get_trace(*args)
    return {name: site for name, site in trace.items()
            if site["type"] == "sample" and not isinstance(site["fn"], distributions.Unit)}


def is_model(function: Model, args: Sequence[Any]) -> bool:
    """Whether it reaches a site when it is called as one. Any error shows in its real use."""
    from numpyro import handlers
    tracer = handlers.trace(handlers.seed(function, 0))
    with suppress(Exception):
        tracer(*args)
    return bool(tracer.trace)


def vectorised(function: Callable[[Params, Params], Any]) -> Callable[[Params, Sequence[Any]], Any]:
    """It is compiled for one size, to which any other is padded."""
    import jax
    compiled = jax.jit(jax.vmap(function))

    def at(points: Params, data_sets: Sequence[Any]) -> Any:
        some = np.resize(np.arange(len(data_sets)), BATCH)
        given = compiled(*jax.tree.map(lambda x: x[some], (points, joined(data_sets))))
        return {name: np.array(x[:len(data_sets)]) for name, x in given.items()}
    return at


def forward_draws(model: Model, args: Sequence[Any], parameters: Sequence[str],
                  observed: Sequence[str]) -> Draw:
    import jax
    from numpyro import primitives

    class Forget(primitives.Messenger):  # type: ignore[misc]
        def process_message(self, site: dict[str, Any]) -> None:
            if site["type"] == "sample" and site["name"] in observed:
                site.update(value=None, is_observed=False)

    def simulate(key: Any) -> tuple[Params, Params]:
        sites = random_sites(Forget(model), key, args)
        require_names(sites, [*parameters, *observed], "sites", sites)
        return ({name: sites[name]["value"] for name in parameters},
                {name: sites[name]["value"] for name in observed})

    compiled = jax.jit(jax.vmap(simulate))

    def draw(rng: Random, count: int) -> tuple[Params, Sequence[Any]]:
        keys = jax.random.split(jax.random.key(rng.integers(2**63)), BATCH)
        params, data = jax.tree.map(lambda x: np.array(x)[:count], compiled(keys))
        return {name: params[name] for name in parameters}, separated(data, count)
    return draw


def judge(model: Model, simulate: Any, args: Sequence[Any], options: dict[str, Any]) -> Result:
    __tracebackhide__ = True
    import jax
    from numpyro import distributions, handlers
    from numpyro.infer import init_to_uniform, util

    started = handlers.substitute(handlers.seed(model, 0), substitute_fn=init_to_uniform)
    sites = random_sites(started, 0, args)
    observed = [name for name, site in sites.items() if site["is_observed"]]
    parameters = [name for name in sites if name not in observed]
    discrete = [name for name in parameters if sites[name]["fn"].support.is_discrete]

    def given(point: Params, data: Params) -> tuple[Model, Params]:
        """The model with its data and labels, and the continuous parameters."""
        fixed = data | {name: point[name] for name in discrete}
        return handlers.condition(model, fixed), {k: x for k, x in point.items() if k not in fixed}

    def to_free(point: Params, data: Params) -> Any:
        trace = random_sites(handlers.condition(model, point | data), 0, args)
        return {name: x if name in discrete else jax.numpy.where(
            trace[name]["fn"].support(x).all(),
            distributions.biject_to(trace[name]["fn"].support).inv(x), np.nan)
            for name, x in point.items()}

    def logp(point: Params, data: Params) -> Any:
        conditioned, free = given(point, data)
        return -util.potential_energy(conditioned, args, {}, free)

    def slopes(point: Params, data: Params) -> Any:
        return jax.grad(lambda free: logp(point | free, data))(given(point, data)[1])

    def draw_and_fit(rng: Random, count: int) -> tuple[Params, Sequence[Any]]:
        __tracebackhide__ = True
        params, data_sets = named_draws(simulate, rng, count)
        require_names(params, [k for k in parameters if k not in data_sets[0]], "parameters")
        require_names(data_sets[0], observed, "data", sites)
        for name, x in ({k: x[0] for k, x in params.items()} | data_sets[0]).items():
            require_shape(name, np.shape(x), np.shape(sites[name]["value"]))
        discrete[:] = [name for name in discrete if name in params]
        return params, data_sets

    draw = (draw_and_fit if simulate and not is_model(simulate, args)
            else forward_draws(simulate or model, args, parameters, observed))
    return Unconstrained(draw, vectorised(to_free), in_batches(jax.jit(jax.vmap(logp))),
                         vectorised(slopes)
                         ).check(options, is_own_simulator=simulate is None or simulate is model)


def check(model: Model, simulate: Simulate | Model | None = None, *args: Any,
          **options: Any) -> Result:
    """simulate(rng) → (params, data): the latent sites by name, and the observed ones.

    The model is called with `args`, in double precision. In place of the function, give a second
    model with the same sites and arguments, or None.
    """
    __tracebackhide__ = True
    import jax
    import numpyro
    with jax.enable_x64(), numpyro.validation_enabled():
        return judge(model, simulate, args, options)
