import numpy as np

import bayescheck


def simulate(rng):  # rate ~ Gamma(2, 1), and five counts ~ Poisson(rate)
    rate = rng.gamma(2)
    return {"rate": rate}, rng.poisson(rate, 5)


def loglik(params, counts):
    return counts.sum() * np.log(params["rate"]) - len(counts) * params["rate"]


def step(params, counts, rng):  # a Metropolis step in log(rate)
    old, new = params["rate"], params["rate"] * np.exp(rng.normal(0, 0.7))
    log_prior_ratio, log_jacobian = np.log(new / old) - (new - old), np.log(new / old)
    gain = loglik({"rate": new}, counts) - loglik(params, counts) + log_prior_ratio + log_jacobian
    return {"rate": new if np.log(rng.random()) < gain else old}


def test_my_kernel():
    bayescheck.check_model(simulate, step, loglik)
