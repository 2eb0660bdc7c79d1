"""Checks a PyMC model against your simulator, against a second model, or against itself."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from .density import Differentiate, for_each_replicate, singly
from .models import Params, Simulate
from .problem import Random
from .program import Result
from .unconstrained import Draw, Unconstrained, named_draws, require_names, require_shape


def forward_draws(model: Any, parameters: Sequence[str], observed: Sequence[str]) -> Draw:
    from pymc import pytensorf
    require_names({name: None for name in model.named_vars}, [*parameters, *observed], "variables",
                  model.named_vars)
    outputs = [model[name] for name in (*parameters, *observed)]
    function = pytensorf.compile([], outputs, random_seed=0)
    streams = list(pytensorf.collect_default_updates(outputs))

    def simulate(_: Random) -> tuple[Params, Params]:
        values = function()
        return dict(zip(parameters, values)), dict(zip(observed, values[len(parameters):]))

    def draw(rng: Random, count: int) -> tuple[Params, Sequence[Any]]:
        pytensorf.reseed_rngs(streams, int(rng.integers(2**63)))
        return named_draws(simulate, rng, count)
    return draw


class PymcModel:
    """A copy of the model, whose observed values are inputs."""

    def __init__(self, original: Any) -> None:
        from pymc.distributions.transforms import CircularTransform
        self.model = model = original.copy()
        self.observed = {rv.name: rv.type() for rv in model.observed_RVs}
        self.containers = {x.name: x for x in model.data_vars}
        model.rvs_to_values.update({model[name]: x for name, x in self.observed.items()})
        for rv, transform in model.rvs_to_transforms.items():
            if isinstance(transform, CircularTransform):  # its density would repeat without end
                model.rvs_to_transforms[rv] = None
        self.values = {rv.name: model.rvs_to_values[rv] for rv in model.free_RVs}
        self.data = self.observed  # and the containers that the simulator fills

    def compiled(self, inputs: Params, outputs: Any) -> Callable[[Params, Params], Any]:
        """For one point: PyTensor can run out of memory on a vectorised graph, as with LKJ."""
        from pymc import pytensorf
        stand_ins = {name: x.type() for name, x in self.data.items()}
        function = pytensorf.compile([*inputs.values(), *stand_ins.values()], outputs,
                                     givens={x: stand_ins[name] for name, x in self.data.items()},
                                     on_unused_input="ignore")
        function.trust_input = True
        own, given = ([(name, x.dtype) for name, x in each.items()] for each in (inputs, stand_ins))
        return lambda point, data: function(*[np.asarray(point[name], kind) for name, kind in own],
                                            *[np.asarray(data[name], kind) for name, kind in given])

    def at_each(self, inputs: Params, outputs: Params) -> Differentiate:
        function = self.compiled(inputs, [*outputs.values()])
        return partial(for_each_replicate,
                       lambda point, data: dict(zip(outputs, map(np.array, function(point, data)))))

    def require_fit(self, params: Params, data: Any) -> None:
        from pytensor.tensor import as_tensor
        require_names(params, self.values, "parameters")
        require_names(data, self.observed, "data", self.containers)
        self.data = {name: (self.containers | self.observed)[name] for name in data}
        given = {name: x[0] for name, x in params.items()} | dict(data)
        for name, x in given.items():
            if name in self.containers and name not in self.observed:
                self.containers[name].set_value(np.asarray(x, self.containers[name].dtype))
        for name, x in given.items():
            require_shape(name, np.shape(x), as_tensor(self.model[name]).shape.eval())
            if self.model[name].dtype.startswith("int") and np.any(x % 1 != 0):
                raise ValueError(f"{name} holds integers in the model, but not in the simulator")

    @cached_property
    def to_free(self) -> Any:
        from pytensor.graph.replace import graph_replace
        inputs = {rv: rv.type() for rv in self.model.free_RVs}
        outputs = [x if (transform := self.model.rvs_to_transforms[rv]) is None
                   else transform.forward(x, *rv.owner.inputs) for rv, x in inputs.items()]
        known = inputs | {self.model[name]: x for name, x in self.observed.items()}
        return self.at_each({rv.name: x for rv, x in inputs.items()},
                            dict(zip(self.values, graph_replace(outputs, known, strict=False))))

    @cached_property
    def log_density(self) -> Any:
        return self.compiled(self.values, self.model.logp())

    def unconstrain(self, params: Params, data_sets: Sequence[Any]) -> Params:
        __tracebackhide__ = True
        if "to_free" not in vars(self):
            self.require_fit(params, data_sets[0])
        return dict(self.to_free(params, data_sets))

    @cached_property
    def slopes(self) -> Any:
        from pymc.pytensorf import rewrite_pregrad
        from pytensor import grad
        continuous = {name: x for name, x in self.values.items() if x.dtype.startswith("float")}
        return dict(zip(continuous, grad(rewrite_pregrad(self.model.logp()), [*continuous.values()],
                                         disconnected_inputs="ignore")))

    def gradient(self, points: Params, data_sets: Sequence[Any]) -> Params:
        return self.at_each(self.values, self.slopes)(points, data_sets)

    def has_gradient(self) -> bool:
        from pytensor.gradient import NullTypeGradError
        try:
            return bool(self.slopes)
        except (NotImplementedError, NullTypeGradError):
            return False


def check(model: Any, simulate: Simulate | Any = None, **options: Any) -> Result:
    """simulate(rng) → (params, data): the free variables by name, and the observed ones.

    `data` may also fill the model's pm.Data. In place of the function, give a second model with the
    same names, or nothing.
    """
    __tracebackhide__ = True
    own = PymcModel(model)
    draw: Draw = ((lambda rng, count: named_draws(simulate, rng, count)) if callable(simulate) else
                  forward_draws((simulate or model).copy(), [*own.values], [*own.observed]))
    return Unconstrained(draw, own.unconstrain,
                         singly(lambda point, data: own.log_density(point, data)),
                         own.gradient if own.has_gradient() else None
                         ).check(options, is_own_simulator=simulate is None or simulate is model)
