import numpy as np

import bayescheck


def simulate(rng):  # rate ~ Exponential(1), and three waits ~ Exponential(rate)
    rate = rng.exponential()
    return {"rate": rate}, rng.exponential(1 / rate, 3)


def logp(params, waits):
    rate = params["rate"]
    return -rate + len(waits) * np.log(rate) - rate * waits.sum()  # NaN below 0


def test_my_model():
    bayescheck.check_density(simulate, logp)
