#pragma once

// Faults that are known from real software. Each function runs the faulty variants of a method, and
// names those that reproduce a wrong answer, as a sentence. It returns "" if none does.

#include <bayescheck/check/problems.hpp>
#include <bayescheck/check/transitions.hpp>

#include <string>

namespace bayescheck::judging {

/// As many transitions as it takes to tell the faults of a kernel apart.
inline constexpr Index diagnostic_draws = 16'000;

/// `fits` is asked about the answer of each faulty filter.
std::string known_filter_fault(const FilterProblem& problem,
                               const std::function<bool(const FilterAnswer&)>& fits);

std::string known_sampler_fault(const SamplerProblem& problem, const Transitions& observed,
                                double tolerance, Random& random);

/// For a kernel that does not keep the law of its starts, in any model.
std::string known_kernel_fault(const Transitions& observed);

/// `fits` is asked about each faulty gain.
std::string known_gain_fault(const AnalysisProblem& problem,
                             const std::function<bool(const Matrix&)>& fits);

/// For the covariance of a square-root analysis whose mean is right.
std::string known_spread_fault(const AnalysisProblem& problem,
                               const std::function<bool(const Matrix&)>& fits);

std::string known_distance_fault(const DistanceProblem& problem,
                                 const std::function<bool(double)>& fits);

/// "The answer fits a known fault: …."
std::string name_faults(const std::vector<std::string>& faults);

/// Σ(x − centre)(x − centre)ᵀ/(N − 1) over the N members.
Matrix scatter(const Matrix& members, const Vector& centre);

/// For a matrix that is not singular.
Matrix inverse(const Matrix& a);

}  // namespace bayescheck::judging
