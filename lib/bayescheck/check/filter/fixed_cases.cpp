// Series for a filter that has its model compiled in.

#include "detail.hpp"
#include <bayescheck/check/oracles/detail/model_shapes.hpp>
#include <bayescheck/check/oracles/joint_gaussian.hpp>
#include <bayescheck/core/dense.hpp>
#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

constexpr Require require("the fixed model");
constexpr Index most_numbers = 100;

// Or else a filter that wraps its state would differ from one that does not.
void require_turns_stay_turns(const Matrix& matrix, const std::vector<bool>& rows,
                              const std::vector<bool>& columns, const char* name) {
  for (Index j = 0; j < std::ssize(columns); ++j) {
    for (Index i = 0; i < matrix.rows() && columns[j]; ++i) {
      require.that(matrix(i, j) == (rows[i] ? std::round(matrix(i, j)) : 0),
                   std::string("an entry of ") + name + " on an angle", matrix(i, j),
                   rows[i] ? "whole" : "0, where it leads to no angle");
    }
  }
}

void validate_model(const FixedModel& m, const JudgeOptions& options) {
  const Index n = m.mean.size();
  const Index k = m.R.rows();
  require.between("the number of states and data", static_cast<double>(n + k), 2, most_numbers);
  require_model_shapes(require, m);
  if (m.B.size() > 0 || has_tag(options.with, tag::control)) {
    if (m.B.size() == 0) require.fail("--with control needs its B");
    require.size("the number of rows of B", m.B.rows(), n);
  }
  if (m.angles.state.size() + m.angles.y.size() > 0 || has_tag(options.with, tag::angles)) {
    if (m.angles.state.empty()) require.fail("--with angles needs its angles");
    if (m.link != Link::identity) require.fail("it cannot have both angles and tanh");
    require.size("the size of angles.state", std::ssize(m.angles.state), n);
    require.size("the size of angles.y", std::ssize(m.angles.y), k);
    require_turns_stay_turns(m.F, m.angles.state, m.angles.state, "F");
    require_turns_stay_turns(m.H, m.angles.y, m.angles.state, "H");
  }
}

// Moves the first datum that is no angle, until few particles would survive it. The second step
// observes what is then expected, so that it wastes few more.
void make_surprising(FilterProblem& problem) {
  FilterProblem first = problem;
  first.steps.resize(1);
  first.controls.resize(std::min<std::size_t>(first.controls.size(), 1));
  auto& [f, q, h, r, y] = first.steps[0];
  const Index i = std::ranges::find(problem.angles.y, false) - problem.angles.y.begin();
  if (i == y.size()) return;
  const Matrix forecast = product(product(f, first.cov), f.transpose()) + q;
  const double sd =
      std::sqrt(h.row(i).dot(product(forecast, h.row(i).transpose()).col(0)) + r(i, i));
  for (int moves = 0; moves < 100 && unevenness(first) < 16; ++moves) y[i] += sd / 5;
  problem.steps[0].y = y;
  problem.steps[1].y =
      product(h, product(f, condition_jointly(first, 0).means[0]) + problem.push(1));
}

class Simulator {
 public:
  Simulator(const FixedModel& model, const JudgeOptions& options)
      : model_(model),
        random_(options.seed, "series"),
        start_(covariance_factor(model.cov, require, "cov")),
        process_(covariance_factor(model.Q, require, "Q")),
        noise_(covariance_factor(model.R, require, "R")),
        most_growth_(options.tolerance > 1e-5 ? 30 : 1000) {}

  // It ends early where the dynamics have magnified the first rounding errors too much.
  FilterProblem series(Index steps) {
    const auto& [mean, cov, f, q, h, r, b, angles, link] = model_;
    FilterProblem problem{.mean = mean, .cov = cov, .link = link, .angles = angles};
    Vector x = mean + mild(start_);
    const Vector sd = (cov + q).diagonal().cwiseSqrt();
    Matrix growth = sd.asDiagonal();
    // Each control moves some state by about its sd.
    const Eigen::ArrayXd reach = Eigen::ArrayXd::NullaryExpr(b.cols(), [&](Index j) {
      const double most =
          (sd.array() > 0).select(b.col(j).cwiseAbs().cwiseQuotient(sd), 0).maxCoeff();
      return most > 0 ? 1 / most : 1;
    });
    for (Index t = 0; t < steps; ++t) {
      if (b.size() > 0) problem.controls.push_back({b, reach * random_.normal(b.cols()).array()});
      x = product(f, apply_link(link, x)) + problem.push(t) + mild(process_);
      Vector y = product(h, apply_link(link, x)) + mild(noise_);
      growth = product(f, growth);
      const bool swamped =
          (sd.array() > 0 && growth.rowwise().norm().array() > most_growth_ * sd.array()).any();
      for (Index i = 0; i < std::ssize(angles.y); ++i) y[i] = angles.y[i] ? wrapped(y[i]) : y[i];
      problem.steps.push_back({f, q, h, r, y});
      if (swamped && t >= 4) break;
    }
    return problem;
  }

 private:
  // No tracker would take such noise for an outlier.
  Vector mild(const Matrix& factor) {
    const Vector z = random_.normal(factor.cols()).cwiseMax(-1).cwiseMin(1);
    return factor.lazyProduct(z);
  }

  const FixedModel& model_;
  Random random_;
  Matrix start_, process_, noise_;
  double most_growth_;
};

}  // namespace

std::vector<Case> fixed_model_cases(const FixedModel& model, bool for_particles,
                                    const JudgeOptions& options) {
  validate_model(model, options);
  Simulator simulator(model, options);
  const Index data = model.R.rows();
  std::vector<Case> cases{{"one step", simulator.series(1)}};
  const auto add = [&](const char* feature, Index steps, Tags tags,
                       const std::function<void(Index, Vector&)>& edit = nullptr) {
    FilterProblem problem = simulator.series(for_particles ? std::min<Index>(steps, 3) : steps);
    for (Index t = 0; edit && t < std::ssize(problem.steps); ++t) edit(t, problem.steps[t].y);
    tags.emplace_back("several-steps");
    cases.push_back({feature, std::move(problem), std::move(tags)});
  };
  add("two steps", 2, {});
  if (!for_particles) add("a dozen steps", 12, {});
  add("a missing observation", 4, {"gaps"},
      [](Index t, Vector& y) { y *= t == 1 ? not_a_number : 1; });
  add("missing observations at the start and the end", 5, {"gaps"},
      [](Index t, Vector& y) { y *= t % 2 == 0 ? not_a_number : 1; });
  if (has_tag(options.with, tag::partial_gaps) && data > 1) {
    add("each entry missing in turn", std::min<Index>(data, 8) + 1, {tag::partial_gaps},
        [&](Index t, Vector& y) { y[(data - t) % data] = not_a_number; });
  }
  if (for_particles) {
    add(few_survivors, 2, {tag::large});
    make_surprising(std::any_cast<FilterProblem&>(cases.back().problem));
    return cases;
  }
  add("ten missing observations in a row", 14, {"gaps"},
      [](Index t, Vector& y) { y *= t >= 2 && t < 12 ? not_a_number : 1; });
  // Angles stay as they are, or their innovations could come near ±π.
  const auto overwrite = [&](Vector& y, const Vector& with) {
    for (Index i = 0; i < data; ++i) {
      if (model.angles.y.empty() || !model.angles.y[i]) y[i] = with[i];
    }
  };
  Vector last;
  add("data that repeat, and data of 0", 6, {"zeros"}, [&](Index t, Vector& y) {
    if (t == 2 || t == 4) overwrite(y, t == 2 ? last : Vector(0 * y));
    last = y;
  });
  const Matrix least = product(product(model.H, model.Q), model.H.transpose()) + model.R;
  add("outliers", 6, {"outliers"}, [&](Index t, Vector& y) {
    if (t == 3) overwrite(y, y + 50 * least.diagonal().cwiseSqrt());
  });
  const auto size = static_cast<double>(model.mean.size() + data);
  const auto length = static_cast<Index>(std::clamp(2e6 / size / size / size, 20.0, 1000.0));
  add("a long series", length, {"long-series"});
  add("a long series with a late gap", length / 4 + 10, {"long-series", "gaps"});
  auto& steps = std::any_cast<FilterProblem&>(cases.back().problem).steps;
  steps[steps.size() * 3 / 4].y.setConstant(not_a_number);
  return cases;
}

}  // namespace bayescheck::judging
