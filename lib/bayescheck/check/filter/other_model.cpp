// The model that a filter really has compiled in. Some of its matrices are fitted to one answer by
// Levenberg and Marquardt's method, and must then give all the others.

#include "detail.hpp"
#include <bayescheck/core/dense.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace bayescheck::judging {
namespace {

constexpr Index most_states = 20;
constexpr std::size_t fitted_steps = 12;

enum Part : std::uint8_t { F, Q, H, R, B, mean, cov };
using Parts = std::vector<Part>;
using Matrices = std::array<Matrix, 7>;
constexpr std::array part_names{"F", "Q", "H", "R", "B", "mean", "cov"};

bool is_covariance(Part part) {
  return part == Q || part == R || part == cov;
}

Matrices matrices_of(const FilterProblem& problem) {
  const FilterStep& step = problem.steps[0];
  return {step.F,
          step.Q,
          step.H,
          step.R,
          problem.controls.empty() ? Matrix() : problem.controls[0].B,
          problem.mean,
          problem.cov};
}

FilterAnswer filter_with(const Matrices& m, FilterProblem problem) {
  problem.mean = m[mean];
  problem.cov = m[cov];
  for (FilterStep& step : problem.steps) step = {m[F], m[Q], m[H], m[R], step.y};
  for (Control& control : problem.controls) control.B = m[B];
  return textbook_filter(problem);
}

// For each entry, a change that would matter.
Matrices scales_of(const FilterProblem& problem) {
  const Matrices m = matrices_of(problem);
  const auto sds = [](const Matrix& c) -> Vector {
    return (c.diagonal().array() > 0).select(c.diagonal().cwiseAbs().cwiseSqrt(), 1);
  };
  const Matrix last = textbook_filter(problem).covs.back() + m[Q];
  const Vector x = sds(last);
  const Vector y = sds(product(product(m[H], last), m[H].transpose()) + m[R]);
  const Vector start = sds(m[cov]);
  Vector u = Vector::Zero(m[B].cols());
  for (const Control& control : problem.controls) u = u.cwiseMax(control.u.cwiseAbs());
  const auto outer = [](const Vector& a, const Vector& b) -> Matrix { return a * b.transpose(); };
  return {outer(x, x.cwiseInverse()), outer(x, x), outer(y, x.cwiseInverse()), outer(y, y),
          outer(x, u.cwiseInverse()), start,       outer(start, start)};
}

class ModelFit {
 public:
  ModelFit(const FilterProblem& problem, const FilterAnswer& answer, const Parts& parts)
      : problem_(problem),
        answer_(answer),
        given_(matrices_of(problem)),
        scales_(scales_of(problem)) {
    for (const Part part : parts) {
      for (Index j = 0; j < given_[part].cols(); ++j) {
        for (Index i = 0; i < (is_covariance(part) ? j + 1 : given_[part].rows()); ++i) {
          entries_.emplace_back(part, i, j);
        }
      }
    }
  }

  [[nodiscard]] Matrices solve(const Budget& budget) const {
    const Index size = std::ssize(entries_);
    Vector change = Vector::Zero(size);
    Vector errors = errors_at(change);
    double damping = 1e-4;
    for (int round = 0, stalls = 0; round < 60 && stalls < 3 && size > 0; ++round) {
      budget.mind_the_clock();
      Matrix slopes(size, errors.size());
      for (Index k = 0; k < size; ++k) {
        slopes.row(k) = (errors_at(change + 1e-6 * Vector::Unit(size, k)) - errors) / 1e-6;
      }
      const Matrix normal = product(slopes, slopes.transpose());
      const double before = errors.norm();
      for (int attempt = 0; attempt < 10; ++attempt, damping *= 10) {
        const Vector next =
            change - product(inverse(normal + damping * Matrix::Identity(size, size)),
                             product(slopes, errors));
        if (const Vector then = errors_at(next); then.norm() < before) {
          std::tie(change, errors, damping) = std::tuple(next, then, std::max(damping / 10, 1e-12));
          break;
        }
      }
      stalls = errors.norm() < 0.99 * before ? 0 : stalls + 1;
    }
    return changed_by(change);
  }

 private:
  [[nodiscard]] Matrices changed_by(const Vector& change) const {
    Matrices m = given_;
    for (Index k = 0; k < change.size(); ++k) {
      const auto [part, i, j] = entries_[k];
      m[part](i, j) += change[k] * scales_[part](i, j);
      if (is_covariance(part)) m[part](j, i) = m[part](i, j);
    }
    return m;
  }

  [[nodiscard]] Vector errors_at(const Vector& change) const {
    const FilterAnswer fitted =
        aligned(filter_with(changed_by(change), problem_), answer_, problem_.angles);
    const Index n = problem_.mean.size();
    Matrix errors(n, (n + 1) * std::ssize(fitted.means));
    for (Index t = 0; t < std::ssize(fitted.means); ++t) {
      const Vector sd =
          (answer_.covs[t].diagonal().cwiseAbs() + 1e-9 * scales_[Q].diagonal()).cwiseSqrt();
      errors.middleCols(t * (n + 1), n + 1)
          << (fitted.means[t] - answer_.means[t]).cwiseQuotient(sd),
          (fitted.covs[t] - answer_.covs[t]).cwiseQuotient(sd * sd.transpose());
    }
    return errors.reshaped();
  }

  const FilterProblem& problem_;
  const FilterAnswer& answer_;
  Matrices given_, scales_;
  std::vector<std::tuple<Part, Index, Index>> entries_;
};

struct OtherModel {
  Parts parts;
  Matrices matrices;

  [[nodiscard]] std::string names() const {
    std::vector<std::string> all;
    for (const Part part : parts) all.emplace_back(part_names[part]);
    return fmt::to_string(fmt::join(all, " and "));
  }
};

std::string difference(Part part, const Matrix& used, const Matrix& given, const Matrix& scales) {
  const Eigen::ArrayXXd gaps = (used - given).cwiseQuotient(scales).cwiseAbs();
  Index i = 0;
  Index j = 0;
  const double least = gaps.maxCoeff(&i, &j) / 100;
  const auto is = [&](const Matrix& other) {
    return ((used - other).cwiseQuotient(scales).array().abs() <= least).all();
  };
  const char* name = part_names[part];
  if (is(0 * given)) return fmt::format("Its {} is 0.", name);
  if (given.rows() == given.cols() && is(given.transpose())) {
    return fmt::format("Its {} is transposed.", name);
  }
  if (const double ratio = used(i, j) / given(i, j); is(ratio * given)) {
    return fmt::format("Its {} is {}.", name, describe_ratio(ratio));
  }
  const Index others = (gaps > least).count() - (is_covariance(part) && i != j ? 2 : 1);
  return fmt::format("Its {}[{}] is {} in place of {}{}.", name,
                     part == mean ? std::to_string(i + 1) : fmt::format("{}, {}", i + 1, j + 1),
                     to_text(std::abs(used(i, j)) < least * scales(i, j) ? 0 : used(i, j), 4),
                     to_text(given(i, j), 4), others > 0 ? ", and other entries differ too" : "");
}

}  // namespace

void find_other_model(Finding& finding, const Filter& filter, double tolerance,
                      const Inquiry& inquiry) {
  std::vector<std::pair<FilterProblem, FilterAnswer>> answers;
  std::vector<Case> cases = inquiry.ordinary_witnesses();
  cases.push_back(inquiry.which);
  for (const Case& which : cases) {
    auto problem = problem_of<FilterProblem>(which);
    if (problem.mean.size() > most_states) return;
    inquiry.budget.mind_the_clock();
    try {
      FilterAnswer answer = filter(problem);
      answers.emplace_back(std::move(problem), std::move(answer));
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): no answer, no evidence
    }
  }
  const auto& [problem, answer] = *std::ranges::min_element(answers, {}, [](const auto& each) {
    return std::abs(std::ssize(each.first.steps) - static_cast<Index>(fitted_steps));
  });
  first_mismatch(answer, textbook_filter(problem), problem, tolerance);  // for its shapes
  const auto explains = [&](const Matrices& matrices) {
    return std::ranges::all_of(answers, [&](const auto& each) {
      const auto mismatch =
          first_mismatch(each.second, filter_with(matrices, each.first), problem, 10 * tolerance);
      return !mismatch || mismatch->stage != Stage::filtered;
    });
  };
  const Matrices given = matrices_of(problem);
  if (explains(given)) return;
  // Another time step changes F, Q and B together.
  for (const std::vector<Parts>& rivals :
       {std::vector<Parts>{{F}, {Q}, {H}, {R}, {B}, {mean}, {cov}},
        {{F, Q}, {Q, R}, {F, B}, {H, R}, {mean, cov}},
        {{F, Q, B}}}) {
    if (!finding.fault.empty() && rivals[0].size() > 1) return;
    std::vector<OtherModel> fitting;
    for (const Parts& parts : rivals) {
      const Matrices matrices = ModelFit(problem, answer, parts).solve(inquiry.budget);
      if (explains(matrices)) fitting.push_back({parts, matrices});
    }
    if (fitting.empty()) continue;
    if (fitting.size() > 1) {
      finding.fault.clear();
      return add_sentence(finding,
                          fmt::format("Another {} would explain it, but so would another {}.",
                                      fitting[0].names(), fitting[1].names()));
    }
    const Matrices scales = scales_of(problem);
    for (const Part part : fitting[0].parts) {
      add_sentence(finding, difference(part, fitting[0].matrices[part], given[part], scales[part]));
    }
    finding.fault = "it is the Kalman filter of a model with another " + fitting[0].names();
    return;
  }
}

}  // namespace bayescheck::judging
