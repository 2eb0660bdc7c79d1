// What a pass claims to exclude, planted.

#include "target.hpp"
#include <bayescheck/check/oracles/joint_gaussian.hpp>
#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/stats/detail/distributions.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>

namespace bayescheck::zoo {
namespace {

enum class Error : std::uint8_t { mean, variance, spread };

// Runs the judge on one case alone, with that error of that size.
using Planted = std::function<Judgement(JudgeOptions, const CaseResult&, Error, double)>;

// A shift or a scaling of the last component, or a scaling of all.
void spoil(Matrix& points, const Vector& mean, const Vector& sd, Error error, double size) {
  const Index last = points.rows() - 1;
  if (error == Error::mean) return void(points.row(last).array() += size * sd[last]);
  for (Index i = error == Error::spread ? 0 : last; i <= last; ++i) {
    points.row(i) = mean[i] + std::sqrt(1 + size) * (points.row(i).array() - mean[i]);
  }
}

// Answers only the case in question, and only as much of it as the pass did.
struct Gate {
  Gate(JudgeOptions& options, const CaseResult& result) : left(std::stol(result.note)) {
    options.on_case = [&](const std::string& feature) { open = feature == result.feature; };
  }
  void admit(Index units) {
    if (!open) throw Unsupported("another case");
    if ((left -= units) < 0) throw OutOfBudget("the pass went no further");
  }
  Index left;
  bool open = false;
};

bool measure(const char* check, const Judgement& pass, const Planted& planted, Index seeds) {
  bool as_claimed = pass.verdict == Verdict::pass;
  for (const double share : {1.0, 0.5}) {
    Index runs = 0;
    Index missed = 0;
    Index worst = 0;
    for (const CaseResult& result : pass.cases) {
      const Excluded& claim = result.excludes.value();
      for (const auto& kind : {std::pair(Error::mean, claim.mean),
                               {Error::variance, claim.variance},
                               {Error::spread, claim.spread}}) {
        if (kind.second == infinity) continue;
        std::atomic<Index> misses = 0;
        run_tasks(seeds, 2, [&](Index k) {
          const JudgeOptions options{.seed = static_cast<std::uint64_t>(k + 2)};
          misses +=
              planted(options, result, kind.first, share * kind.second).verdict == Verdict::fail
                  ? 0
                  : 1;
        });
        runs += seeds;
        missed += misses;
        worst = std::max<Index>(worst, misses);
      }
    }
    fmt::print("{}, at {} of the claimed size: {} of {} missed, at most {} of {} on one claim\n",
               check, share, missed, runs, worst, seeds);
    const auto allowed = [](Index trials) {
      return binomial_interval(static_cast<double>(trials), 1 - stated_power, 1e-5).highest;
    };
    const bool rare = static_cast<double>(missed) <= allowed(runs) &&
                      static_cast<double>(worst) <= allowed(seeds);
    as_claimed = as_claimed && (share < 1 || rare);
  }
  return as_claimed;
}

bool of_sampler(Index seeds) {
  const Sampler pcn = CHAINS(t.by_phi(u, t.proposal(u, r), r));
  std::map<std::string, Transitions> seen;
  std::string feature;
  const Judgement pass = judge_sampler(
      [&](const SamplerProblem& problem) {
        seen[feature].append({problem.starts, problem.starts});
        return pcn(problem);
      },
      {}, {.on_case = [&](const std::string& next) { feature = next; }});
  std::map<std::string, std::pair<Vector, Vector>> moments;
  for (const auto& [name, draws] : seen) {
    const Vector mean = draws.starts.rowwise().mean();
    moments[name] = {mean,
                     (draws.starts.colwise() - mean).cwiseAbs2().rowwise().mean().cwiseSqrt()};
  }
  const Planted planted = [&](JudgeOptions options, const CaseResult& result, Error error,
                              double size) {
    Gate gate(options, result);
    const Sampler spoiled = [&](const SamplerProblem& problem) {
      gate.admit(problem.starts.cols());
      Matrix states = pcn(problem);
      const auto& [mean, sd] = moments.at(result.feature);
      spoil(states, mean, sd, error, size);
      return states;
    };
    return judge_sampler(spoiled, {}, options);
  };
  return measure("sampler", pass, planted, seeds);
}

// The error is in the whitened perturbations, all of which reach the members.
bool of_ensemble(Index seeds) {
  const auto update = [](const AnalysisProblem& problem, Error error, double size) -> Matrix {
    const auto& [x, h, r, y, seed] = problem;
    const Matrix anomalies = x.colwise() - x.rowwise().mean().eval();
    const Matrix cross = times(anomalies, times(h, anomalies).transpose()) / (x.cols() - 1);
    const Matrix gain = times(cross, inverse(times(h, cross) + r));
    const Svd noise = thin_svd(times(gain, cholesky(r)));
    Matrix z = Random(seed).normal(noise.values.size(), x.cols());
    spoil(z, Vector::Zero(z.rows()), Vector::Ones(z.rows()), error, size);
    return x + times(gain, (-times(h, x)).colwise() + y) +
           times(noise.u * noise.values.asDiagonal(), z.colwise().reverse());
  };
  const auto judge = [](const Analysis& analysis, JudgeOptions options) {
    options.skip = {"ill-conditioned"};
    Judgement judgement = judge_ensemble(analysis, EnsembleKind::stochastic, options);
    std::erase_if(judgement.cases, [](const CaseResult& result) { return !result.excludes; });
    return judgement;
  };
  const Planted planted = [&](JudgeOptions options, const CaseResult& result, Error error,
                              double size) {
    Gate gate(options, result);
    const Analysis spoiled = [&](const AnalysisProblem& problem) {
      gate.admit(1);
      return update(problem, error, size);
    };
    return judge(spoiled, options);
  };
  return measure("ensemble",
                 judge([&](const auto& problem) { return update(problem, Error::mean, 0); }, {}),
                 planted, seeds);
}

// A normal component and an exponential one.
bool of_draws(Index seeds) {
  const Planted planted = [](const JudgeOptions& options, const CaseResult& /*result*/, Error error,
                             double size) {
    Random random(options.seed, "planted");
    Matrix draws = random.normal(2, 4000);
    for (double& x : draws.row(1)) x = -std::log(random.uniform());
    Matrix moved = draws.rightCols(2000);
    spoil(moved, Vector{{0, 1}}, Vector::Ones(2), error, size);
    return judge_draws(draws.leftCols(2000), moved, {"a", "b"}, options);
  };
  return measure("draws", planted({}, {}, Error::mean, 0), planted, 10 * seeds);
}

// x ~ N(0, I₂) and y ~ N(x, I₂). The kernel draws from the posterior, and the chains have the
// autocorrelation 0.9.
bool of_own_models(Index seeds) {
  const Vector sd = Vector::Constant(2, std::sqrt(0.5));
  const auto report = [](const Matrix& x) -> Quantities { return {{"x", x}, {"loglik", 0}}; };
  const Planted in_kernel = [&](JudgeOptions options, const CaseResult& /*result*/, Error error,
                                double size) {
    const ModelKernel kernel = [&](Random& r, Index /*steps*/) {
      const Vector x = r.normal(2);
      const Vector mean = (x + r.normal(2)) / 2;
      Matrix moved = mean + sd.cwiseProduct(r.normal(2));
      spoil(moved, mean, sd, error, size);
      return Replicate{report(x), report(moved)};
    };
    options.draws = 10'000;
    return judge_model(kernel, 1, options);
  };
  const Planted in_fits = [&](const JudgeOptions& options, const CaseResult& /*result*/,
                              Error error, double size) {
    const Inference inference = [&](Random& r) {
      const Vector x = r.normal(2);
      const Vector mean = (x + r.normal(2)) / 2;
      Fit fit{report(x)};
      while (fit.chains.size() < 2) {
        Matrix z = r.normal(2, 30);
        for (Index t = 1; t < z.cols(); ++t) {
          z.col(t) = 0.9 * z.col(t - 1) + std::sqrt(0.19) * z.col(t);
        }
        Matrix chain = (sd.asDiagonal() * z).colwise() + mean;
        spoil(chain, mean, sd, error, size);
        fit.chains.push_back({{"x", chain}, {"loglik", Matrix::Zero(1, z.cols())}});
      }
      return fit;
    };
    return judge_calibration(inference, {.fits = 1500}, options);
  };
  const bool kernels = measure("model", in_kernel({}, {}, Error::mean, 0), in_kernel, 10 * seeds);
  return measure("calibration", in_fits({}, {}, Error::mean, 0), in_fits, 10 * seeds) && kernels;
}

// Given y, x − y has two normal components, or two of Laplace's law.
bool of_density(Index seeds, bool is_laplace) {
  const Planted planted = [=](JudgeOptions options, const CaseResult& result, Error error,
                              double size) {
    Gate gate(options, result);
    gate.left += 1024;  // for the pilot
    const Simulator simulate = [&](Random& r) -> JointDraw {
      gate.admit(1);
      const Vector y = r.normal(2);
      Matrix noise = Vector::NullaryExpr(2, [&] {
        return is_laplace ? std::log(r.uniform() / r.uniform()) / std::sqrt(2) : r.normal();
      });
      spoil(noise, Vector::Zero(2), Vector::Ones(2), error, size);
      return {{{"x", Vector(y + noise)}}, {{"y", y}}};
    };
    const LogPosterior logp = [=](const Quantities& params, const Quantities& data) {
      const Vector noise = values_in(params, "x") - values_in(data, "y");
      return is_laplace ? -std::sqrt(2) * noise.lpNorm<1>() : -noise.squaredNorm() / 2;
    };
    options.skip = {"outside", "data"};
    return judge_density(logp, simulate, {}, options);
  };
  Judgement pass = planted({}, {"the posterior", {}, "20032"}, Error::mean, 0);
  pass.cases.resize(1);
  return measure(is_laplace ? "density, of Laplace's law" : "density", pass, planted, 10 * seeds);
}

// The exact answer, with the noise that 500 particles would have, and an error in its last step.
bool of_particles(Index seeds) {
  const Planted planted = [](JudgeOptions options, const CaseResult& result, Error error,
                             double size) {
    std::optional<FilterAnswer> exact;
    Gate gate(options, result);
    const Filter filter = [&](const FilterProblem& problem) {
      gate.admit(1);
      if (!exact) exact = condition_jointly(problem);
      FilterAnswer answer{exact->means, exact->covs};
      Random random(problem.seed);
      const Vector sd = answer.covs.back().diagonal().cwiseSqrt();
      answer.means.back() += sd * (random.normal() / 15 + (error == Error::mean ? size : 0));
      answer.covs.back() *= 1 + random.normal() / 15 + (error == Error::mean ? 0 : size);
      for (std::size_t t = 0; t + 1 < answer.covs.size() && error == Error::spread; ++t) {
        answer.covs[t] *= 1 + size;
      }
      return answer;
    };
    return judge_particle_filter(filter, {.particles = 500}, options);
  };
  Judgement pass;
  pass.verdict = Verdict::pass;
  for (const char* feature : {"a missing observation", "two states and dense matrices"}) {
    for (const CaseResult& result : planted({}, {feature, {}, "192"}, Error::mean, 0).cases) {
      if (result.excludes) pass.cases.push_back(result);
    }
  }
  return pass.cases.size() == 2 && measure("particles", pass, planted, 10 * seeds);
}

}  // namespace

bool measure_power(Index seeds) {
  const std::array results{of_density(seeds, false), of_density(seeds, true), of_particles(seeds),
                           of_own_models(seeds),     of_sampler(seeds),       of_ensemble(seeds),
                           of_draws(seeds)};
  return std::ranges::all_of(results, std::identity());
}

}  // namespace bayescheck::zoo
