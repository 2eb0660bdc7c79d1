// Resamplers, and the particle filters that use them.

#include "zoo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace bayescheck::zoo {
namespace {

// Each position in [0, 1) copies the particle in whose stretch of the weights it falls.
Vector copies_at(const Vector& weights, Index count, const std::function<double(Index)>& position) {
  Vector sums = weights;
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  sums /= sums[sums.size() - 1];
  Vector counts = Vector::Zero(weights.size());
  for (Index k = 0; k < count; ++k) {
    const double u = position(k);
    counts[std::partition_point(sums.begin(), sums.end(), [=](double x) { return x <= u; }) -
           sums.begin()] += 1;
  }
  return counts;
}

Vector multinomial(const Vector& w, Random& r) {
  return copies_at(w, w.size(), [&](Index /*k*/) { return r.uniform(); });
}

Vector on_a_comb(const Vector& w, const std::function<double()>& offset) {
  return copies_at(w, w.size(), [&](Index k) {
    return (static_cast<double>(k) + offset()) / static_cast<double>(w.size());
  });
}

Vector stratified(const Vector& w, Random& r) {
  return on_a_comb(w, [&] { return r.uniform(); });
}

Vector systematic(const Vector& w, Random& r) {
  return on_a_comb(w, [u = r.uniform()] { return u; });
}

Resampler residual(bool scales_the_weights) {
  return [=](const Vector& w, Random& r) -> Vector {
    const Vector sure = (w.size() * w).array().floor();
    const Vector rest = (scales_the_weights ? w.size() : 1) * w - sure;
    return sure + copies_at(rest, w.size() - std::lround(sure.sum()),
                            [&](Index /*k*/) { return r.uniform(); });
  };
}

Specimen resampling(const char* name, Expected expected, const Truth& truth,
                    const Resampler& resampler) {
  return {"resampler", name, expected, truth,
          [=](const JudgeOptions& options) { return judge_resampler(resampler, options); }};
}

enum class ParticleSlip : std::uint8_t {
  none,
  forgets_weights,
  keeps_weights,
  transposed_root,
  unweighted_cov,
  loglik_unweighted
};

struct ParticleFilter {
  ParticleSlip slip = ParticleSlip::none;
  double threshold = 0.5;  ///< it resamples below this share of effective particles
  bool guided = false;     ///< by the optimal proposal
  Resampler resampler = systematic;

  FilterAnswer operator()(const FilterProblem& problem) const {
    Random r(problem.seed);
    const Index count = problem.particles;
    const auto noise = [&](const Matrix& cov) {
      const Matrix root = cholesky(cov);
      return times(slip == ParticleSlip::transposed_root ? root.transpose() : root,
                   r.normal(cov.rows(), count));
    };
    Matrix x = noise(problem.cov).colwise() + problem.mean;
    const Vector even = Vector::Constant(count, 1 / static_cast<double>(count));
    Vector w = even;
    FilterAnswer answer{.loglik = 0};
    for (std::size_t t = 0; t < problem.steps.size(); ++t) {
      const FilterStep step = seen_part(problem.steps[t]);
      const bool looks_ahead = guided && step.y.size() > 0;
      x = times(step.F, x).colwise() + problem.push(t);
      if (!looks_ahead) x += noise(step.Q);
      if (step.y.size() > 0) {
        const Matrix cross = times(step.Q, step.H.transpose()) * (looks_ahead ? 1 : 0);
        const Matrix s = step.R + times(step.H, cross);
        const Matrix innovations = wrap((-times(step.H, x)).colwise() + step.y, problem, t);
        const Eigen::ArrayXd logs =
            -times(inverse(cholesky(s)), innovations).colwise().squaredNorm() / 2;
        const Vector likelihoods = (logs - logs.maxCoeff()).exp();
        if (slip == ParticleSlip::forgets_weights) w = even;
        *answer.loglik +=
            std::log(likelihoods.dot(slip == ParticleSlip::loglik_unweighted ? even : w)) +
            logs.maxCoeff() -
            (std::sqrt(2 * std::numbers::pi) * cholesky(s).diagonal()).array().log().sum();
        w = w.cwiseProduct(likelihoods) / w.dot(likelihoods);
        const Matrix gain = times(cross, inverse(s));
        if (looks_ahead) {
          x += times(gain, innovations) + noise(step.Q - times(gain, cross.transpose()));
        }
      }
      const Matrix anomalies = x.colwise() - answer.means.emplace_back(times(x, w));
      answer.covs.push_back(
          times(anomalies * (slip == ParticleSlip::unweighted_cov ? even : w).asDiagonal(),
                anomalies.transpose()));
      if (w.squaredNorm() * threshold * static_cast<double>(count) < 1) continue;
      const Vector copies = resampler(w, r);
      std::vector<Index> parents;
      for (Index i = 0; i < count; ++i) parents.insert(parents.end(), std::lround(copies[i]), i);
      x = Matrix(x(Eigen::indexing::all, parents));
      w = slip == ParticleSlip::keeps_weights ? Vector(w(parents) / w(parents).sum()) : even;
    }
    return answer;
  }
};

Specimen particles(const char* name, Expected expected, const Truth& truth, const Filter& filter,
                   const ParticleDemands& demands = {.particles = 400}, bool with_all = false) {
  return {fmt::format("filter --particles {}{}", demands.particles,
                      demands.model.mean.size() > 0 ? " --model"
                      : with_all                    ? " --with …"
                                                    : ""),
          name, expected, truth, [=](JudgeOptions options) {
            if (with_all) options.with = {"control", "partial-gaps", "angles"};
            return judge_particle_filter(filter, demands, options);
          }};
}

}  // namespace

std::vector<Specimen> monte_carlo() {
  using enum Expected;
  const auto under_exact_check = [](const JudgeOptions& options) {
    Random seeds(options.seed);
    return judge_filter(
        [&](FilterProblem problem) {
          problem.particles = 400;
          problem.seed = static_cast<std::uint32_t>(seeds.bits());
          return ParticleFilter{}(problem);
        },
        options);
  };
  return {
      costly(resampling("multinomial", passes, {}, multinomial)),
      costly(resampling("stratified", passes, {}, stratified)),
      resampling("systematic", passes, {}, systematic),
      costly(resampling("residual", passes, {}, residual(true))),
      resampling("the residual is w − copies", fails, unnamed("in place of N·w"), residual(false)),
      resampling("the comb has a fixed offset", fails, unnamed("the same counts"),
                 [](const Vector& w, Random& /*r*/) { return on_a_comb(w, [] { return 0.5; }); }),
      resampling("the offset is below 0.9", fails, unnamed(),
                 [](const Vector& w, Random& r) {
                   return on_a_comb(w, [u = 0.9 * r.uniform()] { return u; });
                 }),
      resampling(
          "N·w is rounded", fails, unnamed("must sum to N"),
          [](const Vector& w, Random& /*r*/) -> Vector { return (w.size() * w).array().floor(); }),
      resampling("0.001 is added to each weight", fails, unnamed("weight 0 is copied"),
                 [](const Vector& w, Random& r) { return multinomial(w.array() + 0.001, r); }),
      particles("a bootstrap filter", passes, {}, ParticleFilter{}),
      costly(particles("it resamples at every step", passes, {},
                       ParticleFilter{.threshold = 2, .resampler = multinomial},
                       {.particles = 200})),
      costly(particles("it never resamples", passes, {}, ParticleFilter{.threshold = 0},
                       {.particles = 1000}, true)),
      costly(particles("a guided filter", passes, {}, ParticleFilter{.guided = true},
                       {.particles = 400}, true)),
      costly(particles("a bootstrap tracker", passes, {}, ParticleFilter{},
                       {.particles = 2000, .model = tracker()})),
      particles("a bootstrap filter", inconclusive, unnamed("would settle it"), ParticleFilter{},
                {.particles = 20}),
      particles("weights are forgotten on steps without resampling", fails, unnamed("at step 2"),
                ParticleFilter{ParticleSlip::forgets_weights}),
      particles("weights are kept after resampling", fails, unnamed("at step 2"),
                ParticleFilter{ParticleSlip::keeps_weights}),
      particles("the covariance is not weighted", fails, unnamed("the variance at step 1"),
                ParticleFilter{ParticleSlip::unweighted_cov}),
      costly(particles("the log-likelihood leaves out the old weights", fails,
                       unnamed("the log-likelihood is"),
                       ParticleFilter{ParticleSlip::loglik_unweighted})),
      costly(particles("the noise has the transposed root", fails, unnamed("two states"),
                       ParticleFilter{ParticleSlip::transposed_root})),
      costly(particles("its residual resampler is wrong", fails, unnamed("it must resample"),
                       ParticleFilter{.resampler = residual(false)})),
      particles("it keeps the weights, and resamples only below N/10", fails,
                unnamed("under a tenth"), ParticleFilter{ParticleSlip::keeps_weights, 0.1},
                {.particles = 1000}),
      particles("it ignores its seed", inconclusive, unnamed("every seed gives the same"),
                [](FilterProblem problem) {
                  problem.seed = 0;
                  return ParticleFilter{}(problem);
                }),
      {"filter", "a particle filter, which needs its own check", fails,
       unnamed("answers are random"), under_exact_check}};
}

}  // namespace bayescheck::zoo
