"""Checks your own Bayesian code. The program `bayescheck` sets the problems and judges the answers.

Each function returns the program's JSON result on a pass, and else raises AssertionError with the
diagnosis. So a bare call is a test. Keywords are the program's options: `keep_going=True` is
--keep-going, and `with_=["bounds", "modes"]` is --with bounds,modes. An exception from your own
code comes through as it is, unless the problem was ill-conditioned.
"""

from . import numpyro, pymc, stan
from .checks import (check_distance, check_draws, check_ensemble, check_extended, check_filter,
                     check_resampler, check_sampler)
from .density import check_density
from .models import check_calibration, check_model
from .problem import Problem, SamplerProblem
from .program import VERSION as __version__
from .server import Unsupported

__all__ = ["Problem", "SamplerProblem", "Unsupported", "__version__", "check_calibration",
           "check_density", "check_distance", "check_draws", "check_ensemble", "check_extended",
           "check_filter", "check_model", "check_resampler", "check_sampler", "numpyro", "pymc",
           "stan"]
