#include "properties/subjects.hpp"
#include "zoo.hpp"
#include <bayescheck/filter/ensemble.hpp>

namespace bayescheck::zoo {
namespace {

enum class Variant : std::uint8_t {
  plain,
  centred,
  rescaled,
  stale_mean,
  rows_divided,
  unperturbed,
  over_n,
  variance_for_sd,
  shared_noise,
  signs
};

Matrix perturbed_observations(const AnalysisProblem& problem, Variant variant) {
  using enum Variant;
  const auto n = static_cast<double>(problem.members.cols());
  const Vector centre = problem.members.rowwise().mean() * (variant == stale_mean ? 0 : 1);
  const Matrix anomalies = problem.members.colwise() - centre;
  const Matrix cross =
      times(anomalies, times(problem.H, anomalies).transpose()) / (variant == over_n ? n : n - 1);
  const Matrix spread = times(problem.H, cross);
  const Matrix scaling = problem.R.diagonal().cwiseSqrt().cwiseInverse().asDiagonal();
  const Matrix scaled_r = variant == rows_divided ? times(times(scaling, scaling), problem.R)
                                                  : times(times(scaling, problem.R), scaling);
  const Matrix gain = times(
      times(times(cross, scaling), inverse(times(times(scaling, spread), scaling) + scaled_r)),
      scaling);

  Matrix noise = times(variant == variance_for_sd ? problem.R : cholesky(problem.R),
                       Random(problem.seed).normal(problem.y.size(), problem.members.cols()));
  if (variant == signs) noise = times(cholesky(problem.R), noise.cwiseSign());
  if (variant == centred || variant == rescaled) noise.colwise() -= Vector(noise.rowwise().mean());
  if (variant == rescaled) noise *= std::sqrt(n / (n - 1));
  if (variant == unperturbed) noise.setZero();
  if (variant == shared_noise) noise = Vector(noise.col(0)).replicate(1, noise.cols());
  return problem.members +
         times(gain, (noise - times(problem.H, problem.members)).colwise() + problem.y);
}

Specimen specimen(const char* name, Expected expected, const Truth& truth, const Analysis& analysis,
                  EnsembleKind kind) {
  constexpr std::array kinds{"stochastic", "square-root", "asymptotic"};
  return {std::string("ensemble --kind ") + kinds.at(static_cast<std::size_t>(kind)), name,
          expected, truth,
          [=](const JudgeOptions& options) { return judge_ensemble(analysis, kind, options); }};
}

Specimen specimen(const char* name, Expected expected, const Truth& truth, Variant variant,
                  EnsembleKind kind = EnsembleKind::stochastic) {
  return specimen(
      name, expected, truth,
      [=](const AnalysisProblem& problem) { return perturbed_observations(problem, variant); },
      kind);
}

// ES-MDA: the data four times, each with four times the noise.
Matrix in_several_passes(AnalysisProblem problem) {
  problem.R *= 4;
  Random seeds(problem.seed);
  for (int pass = 0; pass < 4; ++pass) {
    problem.seed = static_cast<std::uint32_t>(seeds.bits());
    problem.members = perturbed_observations(problem, Variant::plain);
  }
  return problem.members;
}

// The whitened observations, one at a time.
Matrix serially(const AnalysisProblem& problem) {
  const Matrix whitener = inverse(cholesky(problem.R));
  Random seeds(problem.seed);
  Matrix members = problem.members;
  for (const auto& row : whitener.rowwise()) {
    members =
        perturbed_observations({members, times(row, problem.H), scalar(1), times(row, problem.y),
                                static_cast<std::uint32_t>(seeds.bits())},
                               Variant::plain);
  }
  return members;
}

// Gauss and Newton's method in half steps, for each member's own prior and perturbed data.
Analysis iterative_smoother(bool redraws) {
  return [=](AnalysisProblem problem) {
    Matrix members = problem.members;
    for (int iteration = 0; iteration < 8; ++iteration) {
      problem.seed += redraws ? 1 : 0;
      members += (perturbed_observations(problem, Variant::plain) - members) / 2;
    }
    return members;
  };
}

Matrix inflated(const AnalysisProblem& problem) {
  const Matrix members = subjects::square_root_ensemble(problem);
  return members + 0.1 * (members.colwise() - members.rowwise().mean().eval());
}

Matrix rotated(const AnalysisProblem& problem) {
  Random random(problem.seed);
  return ensemble::rotate(subjects::square_root_ensemble(problem), random);
}

// A reflection keeps AAᵀ, but not the zero sum of the anomalies.
Matrix carelessly_rotated(const AnalysisProblem& problem) {
  Matrix members = subjects::square_root_ensemble(problem);
  members.col(0) = 2 * members.rowwise().mean().eval() - members.col(0);
  return members;
}

Matrix square_root_over_n(AnalysisProblem problem) {
  problem.R *=
      static_cast<double>(problem.members.cols()) / static_cast<double>(problem.members.cols() - 1);
  return subjects::square_root_ensemble(problem);
}

}  // namespace

std::vector<Specimen> ensembles() {
  using enum Expected;
  constexpr auto square_root = EnsembleKind::square_root;
  constexpr auto asymptotic = EnsembleKind::asymptotic;
  return {
      specimen("anomalies are taken about a stale mean", fails, {"stale mean"},
               Variant::stale_mean),
      specimen("the rows of a correlated R are divided by the variances", fails, {"rows of R"},
               Variant::rows_divided),
      specimen("the observations are not perturbed", fails, {"not perturbed"},
               Variant::unperturbed),
      specimen("N for N − 1", fails, {"divided by N"}, Variant::over_n),
      specimen("the perturbations have the sd R", fails, {"multiplied by R"},
               Variant::variance_for_sd),
      specimen("all members share one perturbation", fails, {"share one"}, Variant::shared_noise),
      specimen("perturbations of ±1 sd", fails, unnamed("not normal"), Variant::signs),
      specimen("ES-MDA, which is exact only for large ensembles", fails,
               unnamed("--kind asymptotic"), in_several_passes, EnsembleKind::stochastic),
      costly(specimen("a serial update, likewise", fails, unnamed("--kind asymptotic"), serially,
                      EnsembleKind::stochastic)),
      specimen("plain perturbations", passes, {}, Variant::plain),
      specimen("centred perturbations", passes, {}, Variant::centred),
      specimen("centred and rescaled perturbations", passes, {}, Variant::rescaled),
      specimen("the anomalies get the full gain", fails, {"full gain"}, Variant::unperturbed,
               square_root),
      specimen("N for N − 1", fails, {"divided by N"}, square_root_over_n, square_root),
      specimen("a rotation moves the mean", fails, unnamed("The mean of the members is wrong"),
               carelessly_rotated, square_root),
      specimen("the symmetric transform", passes, {}, subjects::square_root_ensemble, square_root),
      specimen("a random rotation that keeps the mean", passes, {}, rotated, square_root),
      specimen("perturbed observations, which need another kind", fails,
               unnamed("--kind stochastic"), Variant::plain, square_root),
      specimen("inflation, likewise", fails, unnamed("--kind asymptotic --slack"), inflated,
               square_root),
      costly(specimen("ES-MDA", passes, {}, in_several_passes, asymptotic)),
      specimen("a serial update", passes, {}, serially, asymptotic),
      costly(specimen("an iterative smoother", passes, {}, iterative_smoother(false), asymptotic)),
      specimen("it redraws its perturbations at each iteration", fails,
               unnamed("the variance is 0.4"), iterative_smoother(true), asymptotic),
      specimen("the perturbations have the sd R", fails, unnamed("the variance"),
               Variant::variance_for_sd, asymptotic),
      specimen("inflation by 10%", fails, unnamed("21% too large"), inflated, asymptotic),
      costly({"ensemble --kind asymptotic --slack 0.1",
              "inflation by 10%",
              passes,
              {},
              [](const JudgeOptions& options) {
                return judge_large_ensemble(inflated, 0.1, options);
              }}),
  };
}

}  // namespace bayescheck::zoo
