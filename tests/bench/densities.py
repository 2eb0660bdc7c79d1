"""`check density` beside calibration, on slips in a Stan model of 10 parameters.

usage: densities.py [SEEDS], in the environment of `./run adapters`. The fits are NumPyro's NUTS.
"""

import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import jax
import numpy as np
import numpyro
from numpyro import distributions as dist
from numpyro import infer

import bayescheck

EXAMPLES = Path(__file__).parents[2] / "docs/examples/packages"
sys.path.insert(0, str(EXAMPLES))
from groups import GROUP, simulate  # noqa: E402

SLIPS = {"none": ("", "", {}),
         "no Jacobian": ("target += log_tau;", "", {"jacobian": 0}),
         "beta's prior twice too wide": ("beta ~ normal(0, 1)", "beta ~ normal(0, 2)", {"beta": 2}),
         "mu's prior twice too wide": ("mu ~ normal(0, 2)", "mu ~ normal(0, 4)", {"mu": 4})}


def timed(check):
    started = time.monotonic()
    try:
        text = "pass: " + check()["summary"]
    except AssertionError as error:
        text = str(error)
    return text, time.monotonic() - started


def loglik(p, data):
    mean = p["mu"] + np.exp(p["log_tau"]) * p["z"][GROUP] + p["beta"] * data["x"]
    misfit = (data["y"] - mean) / p["sigma"]
    return -24 * np.log(p["sigma"]) - misfit @ misfit / 2


def logp(p, data):
    return (loglik(p, data) + p["log_tau"] - np.exp(p["log_tau"])
            - (p["mu"]**2 / 4 + p["beta"]**2 + p["sigma"]**2 + p["z"] @ p["z"]) / 2)


def calibrate(jacobian=1, beta=1, mu=2):
    def model(x, y):
        log_tau = numpyro.sample("log_tau", dist.ImproperUniform(dist.constraints.real, (), ()))
        numpyro.factor("prior", jacobian * log_tau - jax.numpy.exp(log_tau))
        mean = (numpyro.sample("mu", dist.Normal(0, mu))
                + jax.numpy.exp(log_tau) * numpyro.sample("z", dist.Normal(np.zeros(6)))[GROUP]
                + numpyro.sample("beta", dist.Normal(0, beta)) * x)
        numpyro.sample("y", dist.Normal(mean, numpyro.sample("sigma", dist.HalfNormal())), obs=y)

    @jax.jit
    def chain(key, x, y):
        mcmc = infer.MCMC(infer.NUTS(model), num_warmup=200, num_samples=100, progress_bar=False)
        mcmc.run(key, x, y, extra_fields=["num_steps"])
        return mcmc.get_samples(), mcmc.get_extra_fields()["num_steps"].sum()

    gradients = []

    def fit(data, rng):
        draws, steps = chain(jax.random.key(rng.integers(2**62)), data["x"], data["y"])
        gradients.append(int(steps))
        return draws

    text, seconds = timed(lambda: bayescheck.check_calibration(simulate, fit, loglik, draws=1000,
                                                               seconds=900))
    return (f"{text.split(':')[0]} on {len(gradients) // 2} data sets, with {sum(gradients):.2g} "
            f"gradients after warm-up, in {seconds:.0f} s")


def main(seeds=10):
    numpyro.enable_x64()
    print("a right NumPy function: {0:.4} in {1:.1f} s".format(
        *timed(lambda: bayescheck.check_density(simulate, logp))))
    for name, (old, new, slip) in SLIPS.items():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "model.stan")
            file.write_text((EXAMPLES / "groups.stan").read_text().replace(old, new))
            texts, times = zip(*(timed(lambda: bayescheck.stan.check(file, simulate, seed=k + 1))
                                 for k in range(seeds)))
        counts = [int(n) for text in texts for n in re.findall(r"as (\d+) evaluations", text)]
        verdicts = dict(Counter(text.split(":")[0] for text in texts))
        print(f"{name}: {verdicts}, after {np.median(counts or [0]):.0f} "
              f"evaluations (at most {max(counts, default=0)}), and "
              f"{sum('the factor' in text for text in texts)} measure it; {np.median(times):.1f} s "
              f"(the first {times[0]:.0f} s, the slowest other {max(times[1:]):.1f} s)\n"
              f"    calibration: {calibrate(**slip)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
