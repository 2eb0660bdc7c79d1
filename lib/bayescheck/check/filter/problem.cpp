// A filter's problem, and its fields.

#include "detail.hpp"
#include <bayescheck/core/detail/require.hpp>

#include <algorithm>

namespace bayescheck {
namespace {

using namespace judging;

// A step that is being read may have a control.
Fields step_fields(FilterProblem& p, std::size_t t) {
  if (t == p.steps.size()) {
    p.steps.emplace_back();
    p.controls.emplace_back();
  }
  FilterStep& s = p.steps[t];
  const Fields plain{{"F", &s.F, "nn"},
                     {"Q", &s.Q, "nn", covariance},
                     {"H", &s.H, "mn"},
                     {"R", &s.R, "mm", covariance},
                     {"y", &s.y, "m", gap | holes}};
  if (t >= p.controls.size()) return plain;
  Control& c = p.controls[t];
  return plain + Fields{{"B", &c.B, "nk", omissible}, {"u", &c.u, "k", omissible}};
}

}  // namespace

Vector FilterProblem::push(std::size_t step) const {
  if (controls.empty()) return Vector::Zero(mean.size());
  const auto& [b, u] = controls.at(step);
  const Require require("a control");
  require.size("the size of u", u.size(), b.cols());
  if (u.size() == 0) return Vector::Zero(mean.size());
  require.size("the number of rows of B", b.rows(), mean.size());
  return b.lazyProduct(u);
}

std::vector<Index> judging::present(const Vector& y) {
  return Require("a filter").observed(y, y.size());
}

Fields judging::angle_fields(Angles& angles) {
  return {{"state", &angles.state}, {"y", &angles.y}};
}

Fields fields_of(FilterProblem& p) {
  const auto is_affordable = [&p] {
    double work = 0;
    for (const FilterStep& step : p.steps) work += std::pow(p.mean.size() + step.y.size(), 3);
    return work > 0 && work <= 1e8;
  };
  const auto angles_fit = [&p] {
    return std::ssize(p.angles.state) == p.mean.size() &&
           std::ranges::all_of(p.steps, [&](const FilterStep& step) {
             return step.y.size() == std::ssize(p.angles.y);
           });
  };
  const auto controls_fit = [&p] {
    return std::ranges::all_of(p.controls,
                               [](const Control& c) { return c.B.cols() == c.u.size(); });
  };
  const List steps{p.steps.size(), [&p](std::size_t t) {
                     return Field{"", Group{[&p, t] { return step_fields(p, t); }}};
                   }};
  const Fields fields{
      {"mean", &p.mean, "n"},
      {"cov", &p.cov, "nn", covariance},
      {"link", choice(p.link, link_names)},
      {"steps",
       steps,
       "t",
       0,
       {"one or more, each with both B and u or neither, within the limit of 1e8 for the sum of "
        "(states + data)³",
        [=] { return is_affordable() && controls_fit(); }}},
      {"angles",
       group(p.angles, angle_fields),
       "",
       omissible,
       {"as long as mean and y", angles_fit}}};
  const bool is_being_read = p.steps.empty();
  if (p.particles == 0 && !is_being_read) return fields;
  return Fields{{"seed", &p.seed, "", fresh}, {"particles", &p.particles, "", fresh}} + fields;
}

}  // namespace bayescheck
