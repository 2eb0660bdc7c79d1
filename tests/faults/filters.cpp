#include "properties/subjects.hpp"
#include "zoo.hpp"

#include <numbers>

namespace bayescheck::zoo {
namespace {

enum class Variant : std::uint8_t {
  textbook,
  joseph,
  information,
  late_smoother,
  gain_without_q,
  steady_state,
  assigning_product,
  transposed_f,
  early_jacobian,
  frozen_noise,
  half_joseph,
  one_constant,
  gap_drops_p,
  gap_is_zero,
};

Matrix product_that_assigns(const Matrix& a, const Matrix& b) {
  return times(a.rightCols(1), b.bottomRows(1));
}

void smooth(const FilterProblem& problem, FilterAnswer& answer, Variant variant) {
  answer.smoothed_means = answer.means;
  answer.smoothed_covs = answer.covs;
  for (std::size_t t = problem.steps.size() - 1; t-- > 0;) {
    const FilterStep& step = problem.steps[variant == Variant::late_smoother ? t : t + 1];
    const Matrix forecast = times(times(step.F, answer.covs[t]), step.F.transpose()) + step.Q;
    const Matrix gain = times(times(answer.covs[t], step.F.transpose()), inverse(forecast));
    answer.smoothed_means[t] +=
        times(gain, answer.smoothed_means[t + 1] - times(step.F, answer.means[t]));
    answer.smoothed_covs[t] +=
        times(times(gain, answer.smoothed_covs[t + 1] - forecast), gain.transpose());
  }
}

FilterAnswer run(const FilterProblem& problem, Variant variant) {
  using enum Variant;
  FilterAnswer answer;
  Vector m = problem.mean;
  Matrix p = problem.cov;
  bool converged = false;
  double loglik = 0;
  for (FilterStep step : problem.steps) {
    if (variant == frozen_noise) {
      step = {step.F, problem.steps[0].Q, step.H, problem.steps[0].R, step.y};
    }
    if (variant == gap_is_zero && step.y.hasNaN()) step.y.setZero();
    const Vector earlier_mean = m;
    const Matrix earlier = p;
    const Matrix f = step.F * link_slopes(problem.link, m).asDiagonal();
    m = times(step.F, apply_link(problem.link, m));
    p = (variant == transposed_f ? times(times(f.transpose(), p), f)
                                 : times(times(f, p), f.transpose())) +
        step.Q;
    if (!step.y.hasNaN()) {
      const Matrix h =
          step.H *
          link_slopes(problem.link, variant == early_jacobian ? earlier_mean : m).asDiagonal();
      const Matrix cross = times(variant == gain_without_q ? Matrix(p - step.Q) : p, h.transpose());
      const Matrix s = step.R + (variant == assigning_product ? product_that_assigns(h, cross)
                                                              : times(h, cross));
      const Vector innovation = step.y - times(step.H, apply_link(problem.link, m));
      const auto constants = static_cast<double>(variant == one_constant ? 1 : s.rows());
      loglik -= innovation.dot(times(inverse(s), innovation).col(0)) / 2 +
                cholesky(s).diagonal().array().log().sum() +
                constants * std::log(2 * std::numbers::pi) / 2;
      Matrix k = times(cross, inverse(s));
      const Matrix rest = Matrix::Identity(m.size(), m.size()) - times(k, h);
      if (variant == information) {
        p = inverse(inverse(p) + times(times(h.transpose(), inverse(step.R)), h));
        k = times(times(p, h.transpose()), inverse(step.R));
      } else if (variant == joseph || variant == half_joseph) {
        p = times(times(rest, p), rest.transpose());
        if (variant == joseph) p += times(times(k, step.R), k.transpose());
      } else {
        p = times(rest, p);
      }
      m += times(k, innovation);
    } else if (variant == gap_drops_p) {
      p = earlier;
    }
    if (converged) p = earlier;
    converged = variant == steady_state && (p - earlier).squaredNorm() < 1e-19;
    answer.means.push_back(m);
    answer.covs.push_back(p);
  }
  answer.loglik = loglik;
  if (problem.link == Link::identity) smooth(problem, answer, variant);
  return answer;
}

Specimen specimen(const char* name, Expected expected, const Truth& truth, Variant variant,
                  bool extended = false) {
  return {extended ? "extended" : "filter", name, expected, truth,
          [=](const JudgeOptions& options) {
            return (extended ? judge_extended : judge_filter)(
                [=](const FilterProblem& problem) { return run(problem, variant); }, options);
          }};
}

// A filter whose matrices are fixed when it is made.
Specimen constant_model(const char* name, Expected expected, const Truth& truth, Variant variant,
                        bool declared) {
  const Filter filter = [=](const FilterProblem& problem) {
    for (const FilterStep& step : problem.steps) {
      if (step.F != problem.steps[0].F) throw Unsupported("the model is constant");
    }
    return run(problem, variant);
  };
  return {declared ? "filter --skip time-varying" : "filter", name, expected, truth,
          [=](JudgeOptions options) {
            if (declared) options.skip = {"time-varying"};
            return judge_filter(filter, options);
          }};
}

}  // namespace

std::vector<Specimen> filters() {
  using enum Expected;
  return {
      specimen("P − KHP cancels", loses_digits, {"P − KHP cancels"}, Variant::textbook),
      specimen("the smoother uses F and Q of the wrong step", fails, {"wrong step"},
               Variant::late_smoother),
      specimen("the gain leaves out Q", fails, {"leaves out Q"}, Variant::gain_without_q),
      specimen("a steady-state shortcut depends on units", fails, {"steady-state"},
               Variant::steady_state),
      specimen("a matrix product assigns where it should add", fails, {"assigns"},
               Variant::assigning_product),
      specimen("F is transposed", fails, {"F is transposed"}, Variant::transposed_f),
      specimen("time-varying noise is frozen", fails, {"Q and R of the first step"},
               Variant::frozen_noise),
      specimen("Joseph's form lacks KRKᵀ", fails, {"lacks its term KRKᵀ"}, Variant::half_joseph),
      specimen("2π is counted once for several observations", fails, {"log 2π once"},
               Variant::one_constant),
      specimen("a step with no data drops P", fails, {"drops the predicted covariance"},
               Variant::gap_drops_p),
      constant_model("a constant model reads a gap as 0", fails, {"taken as 0"},
                     Variant::gap_is_zero, false),
      constant_model("a constant model", inconclusive, unnamed("--skip time-varying"),
                     Variant::joseph, false),
      constant_model("a constant model", passes, {}, Variant::joseph, true),
      specimen("Joseph's form", passes, {}, Variant::joseph),
      specimen("the information form", passes, {}, Variant::information),
      {"filter",
       "a square-root form",
       passes,
       {},
       [](const JudgeOptions& options) { return judge_filter(subjects::kalman_filter, options); }},
      specimen("the Jacobian of h is taken before the prediction", fails, {"before the prediction"},
               Variant::early_jacobian, true),
      specimen("Joseph's form", passes, {}, Variant::joseph, true),
  };
}

}  // namespace bayescheck::zoo
