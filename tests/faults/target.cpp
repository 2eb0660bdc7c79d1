#include "target.hpp"

namespace bayescheck::zoo {

Sparse::Sparse(const Matrix& dense) : rows_(dense.rows()) {
  for (Index i = 0; i < dense.rows(); ++i) {
    for (Index j = 0; j < dense.cols(); ++j) {
      if (dense(i, j) != 0) entries_.emplace_back(i, j, dense(i, j));
    }
  }
}

Point Sparse::operator*(const Point& x) const {
  Point result = Point::Zero(rows_);
  for (const auto& [i, j, entry] : entries_) result.data()[i] += entry * x.data()[j];
  return result;
}

Point normals(Index size, Random& random) {
  Point z(size);
  for (Index i = 0; i < size; ++i) z.data()[i] = random.normal();
  return z;
}

bool Target::contains(const Point& u) const {
  return problem.lower.size() == 0 ||
         (u.array() >= problem.lower.array() && u.array() <= problem.upper.array()).all();
}

Point Target::residual(const Point& u) const {
  if (problem.link == Link::identity) return y - h * u;
  return y - h * (problem.link == Link::tanh ? Point(u.array().tanh()) : Point(u.cwiseAbs2()));
}

double Target::phi(const Point& u) const {
  const Point r = residual(u);
  return contains(u) ? r.dot(noise_precision * r) / 2 : infinity;
}

double Target::prior_energy(const Point& u) const {
  const Point offset = u - mean;
  return offset.dot(precision * offset) / 2;
}

Point Target::pull_of_data(const Point& u) const {
  Point pull = h_transposed * (noise_precision * residual(u));
  if (problem.link == Link::tanh) pull.array() *= 1 - u.array().tanh().square();
  if (problem.link == Link::square) pull.array() *= 2 * u.array();
  return pull;
}

Point Target::gradient(const Point& u) const {
  return pull_of_data(u) - precision * (u - mean);
}

Point Target::proposal(const Point& u, double contraction, double noise, Random& random) const {
  return mean + contraction * (u - mean) + noise * xi(random);
}

Point Target::by_phi(const Point& u, const Point& v, Random& random) const {
  return accepts(phi(u) - phi(v), random) ? v : u;
}

Point Target::by_energy(const Point& u, const Point& v, Random& random) const {
  return accepts(energy(u) - energy(v), random) ? v : u;
}

Sampler chains(const Step& step) {
  return [step](const SamplerProblem& problem) {
    const Target target{problem};
    Random random(problem.seed);
    Matrix states = problem.starts;
    for (auto state : states.colwise()) {
      Point u = state;
      for (Index k = 0; k < problem.steps; ++k) u = step(target, u, random);
      state = u;
    }
    return states;
  };
}

Specimen sampler_specimen(const char* name, Expected expected, const Truth& truth,
                          const Sampler& sampler, const Setting& setting) {
  const auto& [demands, with, skip] = setting;
  std::string check = "sampler";
  if (demands.pcn) check += " --pcn";
  if (demands.reversible) check += " --reversible";
  if (demands.powers.size() > 0) check += " --powers";
  if (!with.empty()) check += " --with " + with;
  if (!skip.empty()) check += " --skip " + skip;
  return {check, name, expected, truth, [=](JudgeOptions options) {
            if (!setting.with.empty()) options.with = {setting.with};
            if (!setting.skip.empty()) options.skip.push_back(setting.skip);
            return judge_sampler(sampler, setting.demands, options);
          }};
}

}  // namespace bayescheck::zoo
