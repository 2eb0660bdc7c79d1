#include <bayescheck/core/parallel.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/stability/coupling.hpp>
#include <bayescheck/stability/sensitivity.hpp>
#include <bayescheck/transport/optimal_transport.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bayescheck {
namespace {

constexpr Index blocks = 10;
constexpr double allowed_share = 0.1;

// The draws whose place in the sample, from 0 to 1, is or is not in [from, to).
std::optional<DiscreteMeasure> part(const DiscreteMeasure& sample, double from, double to,
                                    bool inside) {
  Vector weights = sample.given_weights();
  for (Index i = 0; i < weights.size(); ++i) {
    const double place = (static_cast<double>(i) + 0.5) / static_cast<double>(weights.size());
    if ((place >= from && place < to) != inside) weights[i] = 0;
  }
  if (weights.sum() == 0) return std::nullopt;
  return DiscreteMeasure(sample.points(), weights);
}

// It is infinite if a part holds no posterior mass at all.
double distance(const std::optional<DiscreteMeasure>& a, const std::optional<DiscreteMeasure>& b,
                double p) {
  return a && b ? wasserstein(*a, *b, p) : infinity;
}

class Diagnosis {
 public:
  Diagnosis(const PriorDraws& a, const PriorDraws& b,
            const std::array<DiscreteMeasure, 2>& posteriors, const SensitivityOptions& options,
            Sensitivity& result)
      : a_(a), b_(b), posteriors_(posteriors), options_(options), result_(result) {}

  std::string doubt() {
    if (const double fewest = std::ranges::min(result_.effective_size);
        fewest < least_effective_size) {
      return fmt::format(
          "a posterior rests on {} effective draws, and needs {}. Draw about {} times as many",
          to_text(fewest, 3), least_effective_size,
          to_text(std::ceil(2 * least_effective_size / fewest)));
    }
    if (result_.prior_distance == 0) return "the two samples are the same, so there is no ratio";
    std::string found = options_.paired ? doubt_scaling() : doubt_noise();
    return found.empty() ? doubt_jackknife() : found;
  }

 private:
  void announce(const char* step) const {
    if (options_.on_step) options_.on_step(step);
  }

  // Reweighted atoms follow a square-root law once the perturbation is below their spacing.
  [[nodiscard]] std::string doubt_scaling() const {
    if (options_.p == 1) {
      return "at p = 1 the spacing of paired draws cannot be told from a real shift. Use p = 2";
    }
    announce("half the perturbation");
    const DiscreteMeasure middle(a_.prior.points() / 2 + b_.prior.points() / 2,
                                 a_.prior.weights() + b_.prior.weights());
    const Vector log_likelihood = a_.log_likelihood / 2 + b_.log_likelihood / 2;
    if (log_likelihood(middle.support()).maxCoeff() == -infinity) {
      return "no pair of draws is possible under both likelihoods, so the pairing says nothing";
    }
    const double half =
        wasserstein(posteriors_[0], reweight(middle, log_likelihood).posterior, options_.p);
    if (std::abs(std::pow(2 * half / result_.posterior_distance, options_.p) - 1) <=
        allowed_share) {
      return "";
    }
    return fmt::format(
        "half the perturbation gives {} of the posterior distance, and not 0.5: the spacing of the "
        "draws, or a nonlinear "
        "response, governs it. More draws, fewer --columns or a larger perturbation would help",
        to_text(half / result_.posterior_distance, 2));
  }

  [[nodiscard]] std::string doubt_noise() const {
    announce("the halves of each sample");
    const std::array samples{&a_.prior, &b_.prior, posteriors_.data(), &posteriors_[1]};
    Vector squares(4);
    run_tasks(4, options_.threads, [&](Index k) {
      const double whole = k < 2 ? result_.prior_distance : result_.posterior_distance;
      squares[k] = square(
          distance(part(*samples[k], 0, 0.5, true), part(*samples[k], 0, 0.5, false), options_.p) /
          whole);
    });
    const double noise = std::max(squares.head(2).mean(), squares.tail(2).mean());
    if (noise <= allowed_share && !squares.hasNaN()) return "";
    return fmt::format(
        "the two halves of one sample are {} times as far apart as the two samples, so sampling "
        "noise governs the distances. "
        "Paired draws, more draws or fewer --columns would help; the rows must not be sorted",
        to_text(std::sqrt(noise), 2));
  }

  std::string doubt_jackknife() {
    announce("the jackknife");
    Eigen::ArrayXd distances(blocks);
    run_tasks(blocks, options_.threads, [&](Index k) {
      const auto without_block = [&](const DiscreteMeasure& sample) {
        return part(sample, static_cast<double>(k) / blocks, static_cast<double>(k + 1) / blocks,
                    false);
      };
      distances[k] =
          distance(without_block(posteriors_[0]), without_block(posteriors_[1]), options_.p) /
          result_.posterior_distance;
    });
    result_.relative_error =
        std::sqrt((blocks - 1) * (distances - distances.mean()).square().mean());
    if (result_.relative_error < allowed_share) return "";
    return fmt::format("the posterior distance has a standard error of {}%. More draws would help; "
                       "the rows must not be sorted",
                       to_text(100 * *result_.relative_error, 2));
  }

  const PriorDraws& a_;
  const PriorDraws& b_;
  const std::array<DiscreteMeasure, 2>& posteriors_;
  const SensitivityOptions& options_;
  Sensitivity& result_;
};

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
  result.effective_size = {1 / weights_a.squaredNorm(), 1 / weights_b.squaredNorm()};
  for (const auto& [values_a, values_b] :
       {std::tie(a.prior.points(), b.prior.points()), std::tie(a.quantities, b.quantities)}) {
    for (Index k = 0; k < values_a.rows(); ++k) {
      result.shifts.push_back(
          quantity_shift(values_a.row(k), weights_a, values_b.row(k), weights_b, options.paired));
    }
  }

  if (options.on_step) options.on_step("the distances");
  Plan plan;
  run_tasks(2, options.threads, [&](Index task) {
    if (task == 0) {
      plan = optimal_plan(a.prior, b.prior, options.p);
    } else {
      result.posterior_distance = wasserstein(posteriors[0], posteriors[1], options.p);
    }
  });
  result.prior_distance = plan_distance(plan, a.prior, b.prior, options.p);
  result.bound = coupling_estimate(
      couple_posteriors(plan, a.prior, a.log_likelihood, b.prior, b.log_likelihood), a.prior,
      b.prior, result.prior_distance, options.p, a.prior.points() * weights_a);
  result.doubt = Diagnosis(a, b, posteriors, options, result).doubt();
  if (result.doubt.empty()) result.ratio = result.posterior_distance / result.prior_distance;
  return result;
}

}  // namespace bayescheck
