"""Checks each distribution of a library against its own generator, at random parameters.

usage: distributions.py scipy|numpyro|pymc [SEED [NAME…]], in the environment of `./run adapters`
"""

import sys
import warnings
from collections import Counter

import numpy as np

import bayescheck


class Parameters:
    """A vocabulary for the lists below: each attribute is a new random parameter."""

    def __init__(self, rng):
        self.rng = rng

    real = property(lambda self: self.rng.normal(0, 2))
    positive = property(lambda self: np.exp(self.rng.normal(0.3, 0.8)))
    unit = property(lambda self: self.rng.uniform(0.05, 0.95))
    count = property(lambda self: int(self.rng.integers(3, 30)))
    reals = property(lambda self: self.rng.normal(size=3))
    positives = property(lambda self: np.exp(self.rng.normal(0.3, 0.6, 3)))
    simplex = property(lambda self: self.rng.dirichlet([3] * 3))
    cuts = property(lambda self: np.sort(self.reals))

    @property
    def cov(self):
        factor = self.rng.normal(size=(3, 6))
        return factor @ factor.T / 6


def scipy_laws(r):
    from scipy import stats
    from scipy.stats._distr_params import distcont, distdiscrete

    def near(family, shapes):
        """Those of SciPy's own tests, but for a random factor where that is valid."""
        own = [x if isinstance(x, (int, tuple, list)) else x * r.rng.lognormal(0, 0.5)
               for x in shapes]
        return shapes if np.isnan(family.support(*own)).any() else own

    def law(frozen, turn=lambda x: x):
        log = getattr(frozen, "logpdf", None) if hasattr(frozen, "pdf") else None
        return (lambda rng, n: frozen.rvs(n, random_state=rng),
                lambda x: np.atleast_1d((log or frozen.logpmf)(turn(x))))

    for name, shapes in dict(distcont + distdiscrete).items():
        if not isinstance(name, str):
            continue
        family = getattr(stats, name)
        place = {"loc": r.real, "scale": r.positive} if hasattr(family, "pdf") else {}
        shapes = near(family, shapes)
        yield name, (shapes, place), lambda: law(family(*shapes, **place))
    for name, shapes, turn in [
            ("multivariate_normal", (r.reals, r.cov), np.asarray),
            ("multivariate_t", (r.reals, r.cov, 1 + r.positive), np.asarray),
            ("dirichlet", (r.positives,), np.transpose),
            ("multinomial", (r.count, r.simplex), np.asarray),
            ("multivariate_hypergeom", ([r.count, r.count, r.count], 6), np.asarray),
            ("wishart", (4 + r.positive, r.cov[:2, :2]), np.transpose),
            ("invwishart", (4 + r.positive, r.cov[:2, :2]), np.transpose)]:
        yield name, shapes, lambda: law(getattr(stats, name)(*shapes), turn)


def named(r, text):
    """From "Normal real positive; …", where any other word is a Python literal."""
    for name, *words in map(str.split, text.split(";")):
        yield name, [getattr(r, word) if word.isalpha() else float(word) if "." in word
                     else int(word) for word in words]


NUMPYRO = """AsymmetricLaplace real positive positive; AsymmetricLaplaceQuantile real positive unit;
Beta positive positive; BetaProportion unit positive; Cauchy real positive; Chi2 positive;
Dagum positive positive positive; Dirichlet positives; Exponential positive;
Gamma positive positive; GaussianRandomWalk positive 3; Gompertz positive positive;
Gumbel real positive; HalfCauchy positive; HalfNormal positive; InverseGamma positive positive;
Kumaraswamy positive positive; Laplace real positive; Levy real positive; LKJ 3 positive;
Logistic real positive; LogNormal real positive; LogUniform unit count;
MultivariateNormal reals cov; MultivariateStudentT count reals lower; Normal real positive;
Pareto positive positive; RelaxedBernoulliLogits positive real; SoftLaplace real positive;
StudentT positive real positive; Uniform -1.0 positive; Weibull positive positive;
Wishart 5.0 cov; InverseWishart 6.0 cov; VonMises unit positive; ZeroSumNormal positive three;
DoublyTruncatedPowerLaw real unit count; LowerTruncatedPowerLaw -2.5 positive;
SineBivariateVonMises unit unit positive positive unit; BernoulliProbs unit; BernoulliLogits real;
BetaBinomial positive positive count; BinomialProbs unit count; BinomialLogits real count;
CategoricalProbs simplex; CategoricalLogits reals; DirichletMultinomial positives count;
DiscreteUniform -2 count; GammaPoisson positive positive; GeometricProbs unit; GeometricLogits real;
MultinomialProbs simplex count; NegativeBinomial2 positive positive;
NegativeBinomialProbs positive unit; NegativeBinomialLogits positive real;
OrderedLogistic real cuts; Poisson positive; ZeroInflatedPoisson unit positive;
TruncatedNormal real positive; TruncatedCauchy real positive"""

PYMC = """AsymmetricLaplace positive real positive; Beta positive positive; Cauchy real positive;
ChiSquared positive; ExGaussian real positive; Exponential positive;
Gamma positive positive; Gumbel real positive; HalfCauchy positive; HalfNormal positive;
HalfStudentT positive positive; InverseGamma positive positive; Kumaraswamy positive positive;
Laplace real positive; Logistic real positive; LogitNormal real positive; LogNormal real positive;
Moyal real positive; Normal real positive; Pareto positive positive; Rice positive positive;
SkewNormal real real positive; SkewStudentT positive positive; StudentT positive;
Triangular -1.0 2.0 unit; TruncatedNormal real positive; Uniform -1.0 positive;
VonMises unit positive; Wald positive positive; Weibull positive positive; Bernoulli unit;
BetaBinomial positive positive count; Binomial count unit; Categorical simplex;
DiscreteUniform -2 count; DiscreteWeibull unit positive; Geometric unit; HyperGeometric 60 count 20;
NegativeBinomial positive positive; Poisson positive; OrderedLogistic real cuts;
OrderedProbit real cuts; ZeroInflatedPoisson unit positive; ZeroInflatedBinomial unit count unit;
ZeroInflatedNegativeBinomial unit positive positive; HurdlePoisson unit positive;
HurdleNegativeBinomial unit positive positive; HurdleGamma unit positive positive;
HurdleLogNormal unit real positive; NormalMixture simplex reals positives; Dirichlet positives;
DirichletMultinomial count positives; Multinomial count simplex; MvNormal reals cov;
StickBreakingWeights positive 2; LKJCorr 3 positive; MatrixNormal square pair"""

Parameters.lower = property(lambda self: np.linalg.cholesky(self.cov))
Parameters.pair = property(lambda self: self.cov[:2, :2])
Parameters.square = property(lambda self: self.rng.normal(size=(2, 2)))
Parameters.three = (3,)


def numpyro_laws(r):
    import jax
    from numpyro import distributions, enable_x64
    enable_x64()

    def law(name, shapes):
        bounds = {"low": -1.0, "high": 2.0} if name.startswith("Truncated") else {}
        d = getattr(distributions, name)(*shapes, **bounds)
        sample = jax.jit(lambda key: d.sample(key, (256,)))
        return (lambda rng, n: np.array(sample(jax.random.key(rng.integers(2**62))))[:n],
                jax.jit(lambda x: jax.numpy.where(d.support(x), d.log_prob(x), -np.inf)))

    for name, shapes in named(r, NUMPYRO):
        yield name, shapes, lambda: law(name, shapes)


def pymc_laws(r):
    import pymc

    def law(name, shapes):
        more = {"TruncatedNormal": {"lower": -1.0, "upper": 2.0}, "ExGaussian": {"nu": r.positive},
                "MatrixNormal": {"colcov": r.pair}}
        rv = getattr(pymc, name).dist(*shapes, **more.get(name, {}), size=256)
        sample = pymc.pytensorf.compile([], rv, random_seed=int(r.rng.integers(2**62)))
        if name in ("LKJCorr", "MatrixNormal"):  # its logp takes one value
            one = getattr(pymc, name).dist(*shapes, **more.get(name, {}))
            own = pymc.pytensorf.compile([x := one.type()], pymc.logp(one, x))
            return lambda rng, n: sample()[:n], lambda xs: np.array([own(x) for x in xs])
        x = rv.type()
        logp = pymc.pytensorf.compile([x], pymc.logp(rv, x))
        return (lambda rng, n: sample()[:n],
                lambda x: logp(np.resize(x, (256, *x.shape[1:])))[:len(x)])

    for name, shapes in named(r, PYMC):
        yield name, shapes, lambda: law(name, shapes)


def verdict_on(sample, logp, seed):
    try:
        bayescheck.check_density(lambda rng, n: ({"x": sample(rng, n)}, None),
                                 lambda params, _: logp(params["x"]),
                                 batch=True, with_="normalised", seconds=10, seed=seed)
    except AssertionError as error:
        return str(error)
    return "pass:"


def main(library, seed="1", *names):
    warnings.simplefilter("ignore")
    counts = Counter()
    laws = {"scipy": scipy_laws, "numpyro": numpyro_laws, "pymc": pymc_laws}[library]
    for name, shapes, make in laws(Parameters(np.random.default_rng(int(seed)))):
        if names and name not in names:
            continue
        try:
            verdict = verdict_on(*make(), seed)
        except Exception as error:
            verdict = f"raises: {error!r}"
        counts[verdict.split(":")[0]] += 1
        if verdict != "pass:":
            print(f"{name} {shapes}\n    {verdict[:500]}", flush=True)
    print(dict(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
