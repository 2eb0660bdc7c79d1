#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/stability/coupling.hpp>
#include <bayescheck/stability/detail/jackknife.hpp>
#include <bayescheck/stability/detail/lower_bound.hpp>
#include <bayescheck/stability/sensitivity.hpp>
#include <bayescheck/transport/optimal_transport.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr double closeness = 0.9;       // of a lower bound to the samples' distance
constexpr double allowed_factor = 1.2;  // between the ratio and the truth, at 3 standard errors

std::string doubt_effective_size(const Sensitivity& result) {
  const double after_weighting = std::round(std::ranges::min(result.weighted_size));
  const double fewest = std::ranges::min(result.effective_size);
  if (std::round(fewest) >= least_effective_size) return "";
  const std::string advice =
      after_weighting < 10 ? "So few say nothing of how many would do: reweighting cannot work "
                             "here. Sample both posteriors, and compare them with --posterior"
      : after_weighting < least_effective_size
          ? fmt::format("Draw at least {} times as many, or sample both posteriors and compare "
                        "them with --posterior",
                        std::ceil(2 * least_effective_size / fewest))
          : "The rows are autocorrelated: run a chain for longer, and shuffle independent draws "
            "that were sorted";
  return fmt::format("a posterior rests on {} effective draws, and needs {}. {}",
                     to_text(fewest, 3), least_effective_size, advice);
}

// Reweighted atoms follow a square-root law once the perturbation is below their spacing.
std::string explain_by_halving(const PriorDraws& a, const PriorDraws& b,
                               const DiscreteMeasure& posterior, double distance, double p) {
  const DiscreteMeasure middle(a.prior.points() / 2 + b.prior.points() / 2,
                               a.prior.weights() + b.prior.weights());
  const Vector log_likelihood = a.log_likelihood / 2 + b.log_likelihood / 2;
  if (log_likelihood(middle.support()).maxCoeff() == -infinity) return "";
  const double share =
      wasserstein(posterior, reweight(middle, log_likelihood).posterior, p) / distance;
  return share < 0.55
             ? ""
             : fmt::format(
                   ", and half the perturbation gives {} of the posterior distance, and not 0.5",
                   to_text(share, 2));
}

// Is the samples' distance above the limit? No plan is cheaper than sending each draw to its
// nearest neighbour. It gives up if that would take over a quarter of the draws to show.
bool is_surely_above(double limit, const DiscreteMeasure& a, const DiscreteMeasure& b, double p) {
  double cost = 0;
  double mass = 0;
  for (Index i = 0; i < a.size() && cost <= 1 && (i < 32 || cost > 4 * mass); ++i) {
    const auto gaps = (b.points().colwise() - a.points().col(i)) * (1 / std::max(limit, 1e-300));
    cost += a.weights()[i] * std::pow(gaps.colwise().squaredNorm().minCoeff(), p / 2);
    mass += a.weights()[i];
  }
  return cost > 1;
}

std::string advice_on(const std::string& range, Index dimension, const SensitivityOptions& options,
                      const std::string& if_paired) {
  if (options.p < 2 && dimension > 1) {
    return fmt::format("{}: at p = {} only the shift of the mean bounds it from below. Use p = 2",
                       range, to_text(options.p));
  }
  return range + (options.paired ? if_paired + ": the rest may be the cost of the pairing, or of "
                                               "the draws' spacing. More draws, fewer --columns or "
                                               "a larger perturbation would help"
                                 : ": sampling noise may account for the rest. Paired draws, more "
                                   "draws or fewer --columns would help");
}

std::string doubt_distances(const PriorDraws& a, const PriorDraws& b,
                            const DiscreteMeasure& posterior, double ratio_error,
                            const SensitivityOptions& options, const Sensitivity& result) {
  if (result.prior_distance == 0) return "the two samples are the same, so there is no ratio";
  const double of_priors = result.prior_distance_lower / result.prior_distance;
  const double of_posteriors = result.posterior_distance_lower / result.posterior_distance;
  if (of_priors >= closeness && of_posteriors >= closeness) {
    if (std::exp(3 * ratio_error) <= allowed_factor * std::min(of_priors, of_posteriors)) return "";
    return fmt::format("sampling noise gives the ratio a standard error of {}%. More draws would "
                       "help; the rows must not be sorted",
                       to_text(100 * ratio_error, 2));
  }
  const bool in_priors = of_priors < closeness;
  const std::string range = fmt::format(
      "the {}' distance may lie anywhere from {} to {}", in_priors ? "priors" : "posteriors",
      to_text(in_priors ? result.prior_distance_lower : result.posterior_distance_lower, 3),
      to_text(in_priors ? result.prior_distance : result.posterior_distance, 3));
  return advice_on(range, a.prior.dimension(), options,
                   in_priors || !options.paired
                       ? ""
                       : explain_by_halving(a, b, posterior, result.posterior_distance, options.p));
}

}  // namespace

Sensitivity prior_sensitivity(const PriorDraws& a, const PriorDraws& b,
                              const SensitivityOptions& options) {
  const Require require("prior_sensitivity");
  require.at_least("p", options.p, 1);
  require.size("the dimension of b", b.prior.dimension(), a.prior.dimension());
  require.size("the number of quantities of b", b.quantities.rows(), a.quantities.rows());
  if (options.paired) {
    require.size("the number of paired draws of b", b.prior.size(), a.prior.size());
  }
  const auto update_a = reweight(a.prior, a.log_likelihood);
  const auto update_b = reweight(b.prior, b.log_likelihood);
  const std::array posteriors{update_a.posterior, update_b.posterior};
  const Vector& weights_a = posteriors[0].weights();
  const Vector& weights_b = posteriors[1].weights();

  Sensitivity result{};
  result.log_evidence = {update_a.log_evidence, update_b.log_evidence};
  result.weighted_size = {1 / weights_a.squaredNorm(), 1 / weights_b.squaredNorm()};
  result.effective_size = result.weighted_size;
  for (const auto& [values_a, values_b] :
       {std::tie(a.prior.points(), b.prior.points()), std::tie(a.quantities, b.quantities)}) {
    for (Index k = 0; k < values_a.rows(); ++k) {
      result.shifts.push_back(
          quantity_shift(values_a.row(k), weights_a, values_b.row(k), weights_b, options.paired));
      for (const int side : {0, 1}) {  // a time under 1.5 may be the estimate's own noise
        const double time = result.shifts.back().mean.autocorrelation_time[side];
        if (time > 1.5) {
          result.effective_size[side] =
              std::min(result.effective_size[side], result.weighted_size[side] / time);
        }
      }
    }
  }
  result.doubt = doubt_effective_size(result);
  if (!options.distances || (!result.doubt.empty() && !options.all_distances)) return result;

  const auto show = [&](double done) {
    if (options.on_step) options.on_step(fmt::format("the distances: about {:.0f}%", 100 * done));
  };
  show(0);
  std::array<LowerBound, 2> lower{};
  run_tasks(2, options.threads, [&](Index k) {
    lower[k] = k == 0 ? lower_bound(a.prior, b.prior, options.p)
                      : lower_bound(posteriors[0], posteriors[1], options.p);
  });
  if (!options.all_distances &&
      is_surely_above(lower[0].value / closeness, a.prior, b.prior, options.p)) {
    result.doubt = advice_on(fmt::format("the priors' distance may be as small as {}, which is "
                                         "less than even the draws' nearest neighbours are apart",
                                         to_text(lower[0].value, 3)),
                             a.prior.dimension(), options, "");
    return result;
  }
  Plan plan;
  run_tasks(2, options.threads, [&](Index task) {
    if (task == 0) plan = optimal_plan(a.prior, b.prior, options.p, show);
    if (task == 1) result.posterior_distance = wasserstein(posteriors[0], posteriors[1], options.p);
  });
  result.prior_distance = plan_distance(plan, a.prior, b.prior, options.p);
  result.prior_distance_lower = std::min(lower[0].value, result.prior_distance);
  result.posterior_distance_lower = std::min(lower[1].value, result.posterior_distance);
  result.bound = coupling_estimate(
      couple_posteriors(plan, a.prior, a.log_likelihood, b.prior, b.log_likelihood), a.prior,
      b.prior, result.prior_distance, options.p, a.prior.points() * weights_a);
  if (!result.doubt.empty()) return result;
  result.doubt = doubt_distances(a, b, posteriors[0],
                                 jackknife::relative_error(lower[1].jackknife / lower[0].jackknife),
                                 options, result);
  if (!result.doubt.empty()) return result;
  result.ratio = result.posterior_distance / result.prior_distance;
  result.relative_error = jackknife::relative_error(lower[1].jackknife);
  return result;
}

}  // namespace bayescheck
