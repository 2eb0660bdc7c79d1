#pragma once

// RapidCheck generators. They cover their whole range from the first case, ends and round numbers
// included, and shrink to numbers that a reader can work with, such as 0, 1 and 0.5. Each throws
// on a range that is empty or not finite, or a negative size. The search of `for_all` moves what
// comes from `real` and `log_uniform`, also inside a generator of your own.

#include <bayescheck/measure/discrete.hpp>
#include <bayescheck/measure/mixture.hpp>

#include <rapidcheck.h>

namespace bayescheck::gen {

/// In [lowest, highest]; it shrinks towards `lowest`.
rc::Gen<Index> integer(Index lowest, Index highest);

/// Uniform on [lowest, highest].
rc::Gen<double> real(double lowest, double highest);

/// Uniform in the logarithm on [lowest, highest], for scales above 0.
rc::Gen<double> log_uniform(double lowest, double highest);

/// With independent entries.
rc::Gen<Vector> vector(Index size, const rc::Gen<double>& entry);
rc::Gen<Matrix> matrix(Index rows, Index columns, const rc::Gen<double>& entry);

/// The dense, positive definite D·BBᵀ·D, where D is diagonal with the given scales and B is unit
/// lower triangular with entries in [−1, 1]. It shrinks to the identity.
rc::Gen<Matrix> covariance(Index size, const rc::Gen<double>& scale = log_uniform(0.1, 10));

/// Weights divided by their sum, or equal ones if all come out as 0.
rc::Gen<Vector> probabilities(Index size, const rc::Gen<double>& weight = real(0, 1));

/// So many Gaussians on a line.
rc::Gen<Mixture> mixture(Index components, const rc::Gen<double>& mean = real(-2, 2),
                         const rc::Gen<double>& sd = log_uniform(0.2, 2),
                         const rc::Gen<double>& weight = real(0, 1));

/// From 1 to `most_atoms` atoms, in no order, sometimes repeated. It shrinks by dropping atoms.
/// If all weights come out as 0, they are made equal.
rc::Gen<DiscreteMeasure> measure(Index dimension, Index most_atoms,
                                 const rc::Gen<double>& coordinate = real(-2, 2),
                                 const rc::Gen<double>& weight = real(0, 1));

}  // namespace bayescheck::gen
