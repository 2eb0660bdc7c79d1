// MALA, HMC and NUTS. The prior's covariance is their inverse mass matrix.

#include "target.hpp"

namespace bayescheck::zoo {
namespace {

// The correction takes the step to be `assumed` times its size.
Sampler mala(double assumed) {
  return chains([=](const Target& t, const Point& u, Random& r) {
    constexpr double step = 0.8;
    const auto drift = [&](const Point& x) { return t.root * (t.root_transposed * t.gradient(x)); };
    const auto surprise = [&](const Point& from, const Point& to) {
      const Point noise = to - from - square(assumed * step) / 2 * drift(from);
      return noise.dot(t.precision * noise) / (2 * square(assumed * step));
    };
    const Point v = u + square(step) / 2 * drift(u) + step * t.xi(r);
    return accepts(t.energy(u) - t.energy(v) + surprise(u, v) - surprise(v, u), r) ? v : u;
  });
}

// The momentum is whitened.
struct Phase {
  Point x, p;

  void kick(const Target& t, double time) { p += time * (t.root_transposed * t.gradient(x)); }
  void leap(const Target& t, double time) {
    kick(t, time / 2);
    x += time * (t.root * p);
    kick(t, time / 2);
  }
  [[nodiscard]] double energy(const Target& t) const { return t.energy(x) + p.squaredNorm() / 2; }
};

enum class Slip : std::uint8_t { none, no_accept_step, half_step_missing, mass_for_its_inverse };

Sampler hmc(Slip slip, double step) {
  return chains([=](const Target& t, const Point& u, Random& r) {
    Phase phase{u, normals(u.size(), r)};
    // The momentum has the covariance C in place of C⁻¹, and the energy does not say so.
    if (slip == Slip::mass_for_its_inverse) phase.p = t.root_transposed * (t.root * phase.p);
    const double before = phase.energy(t);
    for (int k = 0; k < 2; ++k) phase.leap(t, step);
    if (slip == Slip::half_step_missing) phase.kick(t, -step / 2);
    return slip == Slip::no_accept_step || accepts(before - phase.energy(t), r) ? phase.x : u;
  });
}

// Algorithm 3 of Hoffman and Gelman (2014).
struct Tree {
  Phase back, front;
  Point choice;
  double size;
  bool open;

  // Adds a tree as deep as this one on one side, and returns it.
  Tree extend(const Target& t, double time, int depth, double level, Random& r) {
    Phase& edge = time > 0 ? front : back;
    Phase next = edge;
    next.leap(t, time);
    const double energy = next.energy(t);
    Tree added{next, next, next.x, energy < level ? 1.0 : 0.0, energy < level + 1000};
    for (int k = 0; k < depth && added.open; ++k) {
      const Tree half = added.extend(t, time, k, level, r);
      if (r.uniform() * added.size < half.size) added.choice = half.choice;
    }
    edge = time > 0 ? added.front : added.back;
    size += added.size;
    const Point span = t.root_transposed * (t.precision * (front.x - back.x));
    open = added.open && span.dot(back.p) >= 0 && span.dot(front.p) >= 0;
    return added;
  }
};

Point nuts(const Target& t, const Point& u, Random& r) {
  const Phase start{u, normals(u.size(), r)};
  const double level = start.energy(t) - std::log(r.uniform());
  Tree tree{start, start, u, 1, true};
  for (int depth = 0; depth < 3 && tree.open; ++depth) {
    const double earlier = tree.size;
    const Tree added = tree.extend(t, r.uniform() < 0.5 ? -0.7 : 0.7, depth, level, r);
    if (added.open && r.uniform() * earlier < added.size) tree.choice = added.choice;
  }
  return tree.choice;
}

Setting reporting(Point (Target::*gradient)(const Point&) const) {
  return {{.gradients = [=](const SamplerProblem& problem) {
    const Target target{problem};
    Matrix gradients = problem.starts;
    for (auto column : gradients.colwise()) column = (target.*gradient)(column);
    return gradients;
  }}};
}

}  // namespace

std::vector<Specimen> gradient_samplers() {
  using enum Expected;
  return {
      costly(sampler_specimen("MALA, with its gradients", passes, {}, mala(1),
                              reporting(&Target::gradient))),
      sampler_specimen("the gradient leaves out the prior", fails, {"leaves out the prior"},
                       mala(1), reporting(&Target::pull_of_data)),
      sampler_specimen("MALA's correction has the wrong step size", fails, unnamed("variance"),
                       mala(0.8)),
      costly(sampler_specimen("HMC", passes, {}, hmc(Slip::none, 0.5))),
      costly(sampler_specimen("HMC has no accept step", fails,
                              unnamed("It fails with the prior N(0, 1)"),
                              hmc(Slip::no_accept_step, 0.3))),
      sampler_specimen("the last half-step of the leapfrog is missing", fails, unnamed("variance"),
                       hmc(Slip::half_step_missing, 0.5)),
      sampler_specimen("the mass matrix stands for its inverse", fails, unnamed("variance"),
                       hmc(Slip::mass_for_its_inverse, 0.5)),
      costly(sampler_specimen("NUTS", passes, {}, chains(nuts))),
  };
}

}  // namespace bayescheck::zoo
