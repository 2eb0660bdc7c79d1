// Samplers that need no gradient.

#include "target.hpp"
#include <bayescheck/core/text.hpp>

#include <numbers>
#include <utility>

namespace bayescheck::zoo {
namespace {

Point pcn(const Target& t, const Point& u, Random& r) {
  return t.by_phi(u, t.proposal(u, r), r);
}

Sampler pcn_with_noise(double scale) {
  return chains([=](const Target& t, const Point& u, Random& r) {
    return t.by_phi(u, t.proposal(u, t.rho, scale * t.beta, r), r);
  });
}

// The log of the ratio is given the change of Φ.
Sampler pcn_accepting(bool (*rule)(double, Random&)) {
  return chains([=](const Target& t, const Point& u, Random& r) {
    const Point v = t.proposal(u, r);
    return rule(t.phi(u) - t.phi(v), r) ? v : u;
  });
}

Point walk(const Target& t, const Point& u, Random& r) {
  return t.by_energy(u, t.proposal(u, 1, t.beta, r), r);
}

Point walk_on_densities(const Target& t, const Point& u, Random& r) {
  const Point v = t.proposal(u, 1, t.beta, r);
  return r.uniform() < std::exp(-t.energy(v)) / std::exp(-t.energy(u)) ? v : u;
}

Point walk_redrawn(const Target& t, const Point& u, Random& r) {
  for (;;) {
    if (const Point v = t.proposal(u, 1, t.beta, r); t.contains(v)) return t.by_energy(u, v, r);
  }
}

// Every 20 steps, the scale follows the chain's own acceptance rate, or a fixed schedule.
Sampler changing_scale(bool adapts) {
  return [=](const SamplerProblem& problem) {
    const Target t{problem};
    Random r(problem.seed);
    Matrix states = problem.starts;
    for (auto state : states.colwise()) {
      Point u = state;
      double scale = t.beta;
      for (Index k = 1, accepted = 0; k <= problem.steps; ++k) {
        const Point v = t.by_energy(u, t.proposal(u, 1, scale, r), r);
        accepted += v == u ? 0 : 1;
        u = v;
        if (k % 20 > 0) continue;
        scale *= (adapts ? accepted > 8 : k % 40 == 0) ? 1.5 : 1 / 1.5;
        accepted = 0;
      }
      state = u;
    }
    return states;
  };
}

Point elliptical_slice(const Target& t, const Point& u, Random& r) {
  const Point xi = t.xi(r);
  const double level = t.phi(u) - std::log(r.uniform());
  double angle = 2 * std::numbers::pi * r.uniform();
  for (double low = angle - 2 * std::numbers::pi, high = angle;;
       angle = std::lerp(low, high, r.uniform())) {
    Point v = t.mean + std::cos(angle) * (u - t.mean) + std::sin(angle) * xi;
    if (t.phi(v) < level) return v;
    (angle < 0 ? low : high) = angle;
  }
}

// Neal (2003), stepping out and shrinking along one axis.
Sampler slice(bool bracket_is_lopsided) {
  return chains([=](const Target& t, const Point& u, Random& r) {
    const auto i = static_cast<Index>(r.bits() % u.size());
    const double width = std::sqrt(2 * t.problem.cov(i, i));
    const double level = t.energy(u) - std::log(r.uniform());
    Point v = u;
    const auto is_inside = [&](double x) {
      v[i] = x;
      return t.energy(v) < level;
    };
    double low = u[i] - r.uniform() * width;
    double high = (bracket_is_lopsided ? u[i] : low) + width;
    while (is_inside(low)) low -= width;
    while (is_inside(high)) high += width;
    while (!is_inside(std::lerp(low, high, r.uniform()))) (v[i] < u[i] ? low : high) = v[i];
    return v;
  });
}

Matrix gibbs(const SamplerProblem& problem) {
  if (problem.link != Link::identity) throw Unsupported("the conditionals are not Gaussian");
  const Matrix weighted = times(problem.H.transpose(), inverse(problem.R));
  const Matrix precision = inverse(problem.cov) + times(weighted, problem.H);
  const Vector pull = times(inverse(problem.cov), problem.mean) + times(weighted, problem.y);
  return chains([&](const Target& /*target*/, const Point& u, Random& r) {
    Point v = u;
    for (Index i = 0; i < v.size(); ++i) {
      v[i] += (pull[i] - precision.col(i).dot(v)) / precision(i, i) +
              r.normal() / std::sqrt(precision(i, i));
    }
    return v;
  })(problem);
}

// Goodman and Weare (2010). Each walker stretches from one of the other half.
Sampler stretch(double excess_power) {
  return [=](const SamplerProblem& problem) {
    const Target t{problem};
    Random r(problem.seed);
    Matrix walkers = problem.starts;
    const Index half = walkers.cols() / 2;
    const double power = static_cast<double>(walkers.rows() - 1) + excess_power;
    for (Index k = 0; k < problem.steps * walkers.cols(); ++k) {
      const Index i = k % walkers.cols();
      const Point u = walkers.col(i);
      const Point other = walkers.col((i < half ? half : 0) + static_cast<Index>(r.bits() % half));
      const double z = square(1 + r.uniform()) / 2;
      const Point v = other + z * (u - other);
      if (accepts(power * std::log(z) + t.energy(u) - t.energy(v), r)) walkers.col(i) = v;
    }
    return walkers;
  };
}

// Each chain alone is a right random walk.
Sampler sharing(bool steps_are_shared) {
  return [=](const SamplerProblem& problem) {
    const Target t{problem};
    Random own(problem.seed);
    Matrix states = problem.starts;
    for (auto state : states.colwise()) {
      Random shared(problem.seed, "shared");
      for (Index k = 0; k < problem.steps; ++k) {
        const Point v = t.proposal(state, 1, t.beta, steps_are_shared ? shared : own);
        state = t.by_energy(state, v, steps_are_shared ? own : shared);
      }
    }
    return states;
  };
}

Sampler tempering(bool swap_overwrites) {
  return [=](const SamplerProblem& problem) {
    const Target t{problem};
    Random r(problem.seed);
    const auto power = [&](std::size_t k) {
      return k == 0 ? 1 : problem.powers[static_cast<Index>(k) - 1];
    };
    Matrix states = problem.starts;
    std::vector<Point> rungs(problem.hot_starts.size() + 1);
    for (Index i = 0; i < states.cols(); ++i) {
      for (std::size_t k = 0; k < rungs.size(); ++k) {
        rungs[k] = (k == 0 ? states : problem.hot_starts[k - 1]).col(i);
      }
      for (Index step = 0; step < problem.steps; ++step) {
        for (std::size_t k = 0; k < rungs.size(); ++k) {
          const Point v = t.proposal(rungs[k], r);
          if (accepts(power(k) * (t.phi(rungs[k]) - t.phi(v)), r)) rungs[k] = v;
        }
        const std::size_t k = r.bits() % (rungs.size() - 1);
        if (!accepts((power(k) - power(k + 1)) * (t.phi(rungs[k]) - t.phi(rungs[k + 1])), r)) {
          continue;
        }
        const Point cold = std::exchange(rungs[k], rungs[k + 1]);
        if (!swap_overwrites) rungs[k + 1] = cold;
      }
      states.col(i) = rungs[0];
    }
    return states;
  };
}

Matrix reversed(const SamplerProblem& problem) {
  return problem.starts.rowwise().reverse();
}

// pCN with noise that is s times too large is pCN for a prior that is s times too wide.
Truth wider_prior(double scale, const char* says) {
  return {"about " + to_text(100 * (scale - 1), 1) + "% too large", says, "logprior",
          1 / square(scale) - 1};
}

}  // namespace

std::vector<Specimen> samplers() {
  using enum Expected;
  const auto specimen = [](const char* name, Expected expected, const Truth& truth,
                           const Sampler& sampler, const Setting& setting = {}) {
    return sampler_specimen(name, expected, truth, sampler, setting);
  };
  const Sampler barker =
      pcn_accepting([](double gain, Random& r) { return r.uniform() < 1 / (1 + std::exp(-gain)); });
  const Setting as_pcn{{.pcn = true}};
  const Setting reversible{{.reversible = true}};
  const Setting tempered{{.powers = Vector{{0.3, 0.1}}}, "modes"};
  return {
      specimen("pCN", passes, {}, chains(pcn), as_pcn),
      specimen("the prior is counted twice", fails, {"prior counts twice", "", "logprior", 1},
               CHAINS(t.by_energy(u, t.proposal(u, r), r))),
      specimen("the potential lacks its 1/2", fails, {"likelihood counts twice", "", "loglik", 1},
               pcn_accepting([](double gain, Random& r) { return accepts(2 * gain, r); })),
      specimen("the new density is compared with itself", fails,
               {"likelihood is ignored", "", "loglik", -1}, CHAINS(t.proposal(u, r))),
      specimen("−∣z∣ stands for the log of a uniform number", fails, unnamed(),
               pcn_accepting([](double gain, Random& r) { return -std::abs(r.normal()) < gain; })),
      specimen("the noise has the prior's mean", fails, {"its noise has that mean"},
               CHAINS(t.by_phi(u, t.rho * u + t.beta * (t.mean + t.xi(r)), r))),
      specimen("the proposal contracts towards 0", fails, {"contracts towards 0"},
               CHAINS(t.by_phi(u, t.rho * u + t.beta * t.xi(r), r))),
      specimen("√(1 − β) for √(1 − β²)", fails, {"√(1 − β) stands"},
               CHAINS(t.by_phi(u, t.proposal(u, std::sqrt(1 - t.beta), t.beta, r), r))),
      costly(specimen("the noise is 5% too large", fails, wider_prior(1.05, "about 5% too large"),
                      pcn_with_noise(1.05))),
      costly(specimen("the noise is 2% too large", fails, wider_prior(1.02, "variance"),
                      pcn_with_noise(1.02))),
      costly(specimen("the noise is 0.5% too large", fails, wider_prior(1.005, "variance"),
                      pcn_with_noise(1.005))),
      costly(specimen("the noise is 0.5% too large", fails, wider_prior(1.005, "variance"),
                      pcn_with_noise(1.005), as_pcn)),
      specimen(
          "the Cholesky factor is transposed", fails, {"transposed"},
          CHAINS(t.by_phi(
              u, t.proposal(u, t.rho, 0, r) + t.beta * (t.root_transposed * normals(u.size(), r)),
              r))),
      specimen("a state is NaN", fails, unnamed("not a finite number"),
               CHAINS(r.uniform() < 1e-3 ? Point(not_a_number * u) : pcn(t, u, r))),
      costly(specimen("Barker's rule", passes, {}, barker, reversible)),
      specimen("Barker's rule", fails, {"Barker"}, barker, as_pcn),

      specimen("random-walk Metropolis", passes, {}, chains(walk),
               {{.reversible = true}, "bounds"}),
      specimen("random-walk Metropolis", fails, {"random walk"}, chains(walk), as_pcn),
      specimen("a proposal is redrawn until it is in bounds", fails, unnamed("lower bound"),
               chains(walk_redrawn), {.with = "bounds"}),
      specimen(
          "a drifting walk has no Hastings ratio", fails, unnamed("leave it"),
          CHAINS(t.by_energy(
              u, t.proposal(u, 1, t.beta, r) + 0.05 * (t.root * Point::Unit(u.size(), 0)), r))),
      specimen("densities are exponentiated, and 0/0 means stay", fails,
               {"never moves", "near −1,000"}, chains(walk_on_densities)),
      specimen("the kernel never moves", fails, {"never moves"}, CHAINS(u)),
      specimen("the kernel only permutes its starts", fails, {"another order"}, reversed),
      specimen(
          "all components share one normal number", fails, {"only 1 of 2 dimensions"},
          CHAINS(t.by_energy(u, u + t.beta * (t.root * Point::Constant(u.size(), r.normal())), r))),
      costly(specimen("the kernel barely moves", inconclusive, unnamed("barely move"),
                      CHAINS(t.by_energy(u, t.proposal(u, 1, 1e-3, r), r)))),
      costly(specimen("the scale changes every 20 steps, on a schedule", passes, {},
                      changing_scale(false))),
      costly(specimen("the scale adapts every 20 steps, for ever", fails,
                      unnamed("a hundred steps"), changing_scale(true))),

      costly(specimen("elliptical slice sampling", passes, {}, chains(elliptical_slice))),
      costly(specimen("slice sampling", passes, {}, slice(false), {.with = "modes"})),
      costly(specimen("a slice sampler's first bracket is lopsided", fails, unnamed("two modes"),
                      slice(true), {.with = "modes"})),
      costly(specimen("systematic-scan Gibbs", passes, {}, gibbs, {.skip = "tanh"})),
      costly(specimen("systematic-scan Gibbs", inconclusive, unnamed("--skip tanh"), gibbs)),
      specimen("systematic-scan Gibbs", fails, unnamed("not reversible"), gibbs, reversible),
      costly(specimen("walkers that interact, by the stretch move", passes, {}, stretch(0))),
      specimen("the stretch move has z^d for z^(d − 1)", fails, unnamed("too large"), stretch(1)),
      specimen("all chains share their proposed steps", inconclusive, unnamed("on each other"),
               sharing(true)),
      costly(specimen("all chains share the uniform numbers that accept", inconclusive,
                      unnamed("on each other"), sharing(false))),
      costly(specimen("parallel tempering", passes, {}, tempering(false), tempered)),
      specimen("a swap overwrites in place", fails, unnamed("leave it"), tempering(true), tempered),
  };
}

}  // namespace bayescheck::zoo
