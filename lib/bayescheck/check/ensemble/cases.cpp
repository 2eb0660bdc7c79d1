#include "detail.hpp"
#include <bayescheck/check/engine/ingredients.hpp>
#include <bayescheck/core/dense.hpp>

namespace bayescheck {

using namespace judging;

Fields fields_of(AnalysisProblem& p) {
  return {
      {"seed", &p.seed, "", fresh},
      {"members", &p.members, "kn", points, {"two or more", [&p] { return p.members.cols() > 1; }}},
      {"H", &p.H, "mn"},
      {"R", &p.R, "mm", covariance},
      {"y", &p.y, "m"}};
}

// The data lie far from the members, so that an error in the gain stands out from the noise.
std::vector<Case> judging::ensemble_cases(const JudgeOptions& options) {
  Random random(options.seed, "ensemble problems");
  std::vector<Case> cases;
  AnalysisProblem problem{Matrix{{-2, -1, 0, 3}}, scalar(1), scalar(1), scalar(40)};
  const auto add = [&](std::string feature, std::vector<std::string> tags = {}) {
    const auto& [members, h, r, y, seed] = problem;
    add_model_tags(tags, members.rows(), r);
    add_tags(tags, {{tag::nonzero_mean, !members.rowwise().mean().isZero(0)},
                    {"few-members", members.cols() <= members.rows()},
                    {"many-members", members.cols() > 100}});
    cases.push_back({std::move(feature), problem, std::move(tags)});
  };
  const auto draw = [&](Index states, Index data, Index members) {
    problem = {2 * random_matrix(states, members, random).array() + 3,
               random_matrix(data, states, random), random_covariance(data, random),
               10 * random_matrix(data, 1, random).array() + 30};
  };
  add("one state, four members and R = 1");
  problem.members.array() += 10;
  add("a non-zero mean");
  problem = {problem.members, scalar(0.5), scalar(4), scalar(40)};
  add("H and R other than 1");
  problem.members = Matrix{{8, 9, 10, 13, 11}, {1, -2, 0, 3, 4}};
  problem.H = Matrix{{1, 0.5}};
  add("two states and a non-square H");
  problem = {problem.members, Matrix{{1, 0.5}, {0, -1}}, Matrix{{1, 0}, {0, 4}}, Vector{{40, -30}}};
  add("several observations");
  problem.R = Matrix{{1, 1}, {1, 4}};
  add("a correlated R");
  const AnalysisProblem dense = problem;
  draw(2, 4, 7);
  add("more observations than states");
  draw(7, 5, 4);
  add("fewer members than states or observations");
  draw(3, 2, 200);
  add("200 members");
  for (const double scale : overall_scales(options.tolerance)) {
    problem = {scale * dense.members, dense.H, square(scale) * dense.R, scale * dense.y};
    add("units of " + to_text(scale, 1), {tag::units});
  }
  problem = {Matrix{{-2, -1, 0, 3}}.array() + 1e8, scalar(1), scalar(1), scalar(1e8 + 4)};
  add("members 1e8 from the origin", {tag::ill_conditioned});
  problem = {Matrix{{-2, -1, 0, 3}}, scalar(1), scalar(1e-14), scalar(1)};
  add("a precise observation, R = 1e-14", {tag::ill_conditioned});
  return cases;
}

std::vector<Case> judging::large_ensemble_cases(Index size, const JudgeOptions& options) {
  Random random(options.seed, "large ensembles");
  std::vector<Case> cases = ensemble_cases(options);
  std::erase_if(cases, [](const Case& which) {
    return !is_ordinary(which.tags) || has_tag(which.tags, "few-members") ||
           has_tag(which.tags, "many-members");
  });
  cases[0].feature = "one state and R = 1";
  for (Case& which : cases) {
    auto& [members, h, r, y, seed] = std::any_cast<AnalysisProblem&>(which.problem);
    const auto [mean, cov] = statistics(members);
    members = Gaussian(mean, cov).sample(random, size);
    members.colwise() += mean - members.rowwise().mean().eval();
    const Gaussian forecast(product(h, mean), product(product(h, cov), h.transpose()) + r);
    y = forecast.mean() + product(forecast.factor(), Vector::LinSpaced(y.size(), -1, 1.5));
  }
  return cases;
}

}  // namespace bayescheck
