#include "properties/subjects.hpp"
#include "zoo.hpp"

#include <numbers>

namespace bayescheck::zoo {
namespace {

enum class FilterVariant : std::uint8_t {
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
  smoother_without_control,
  late_control,
  unwrapped,
  wrapped_once,
  wrapped_state,
  entry_drops_row,
  gated,
  inflated,
};

Matrix product_that_assigns(const Matrix& a, const Matrix& b) {
  return times(a.rightCols(1), b.bottomRows(1));
}

constexpr double turn = 2 * std::numbers::pi;

void wrap_state(Vector& x, const FilterProblem& problem) {
  for (Index i = 0; i < std::ssize(problem.angles.state); ++i) {
    if (problem.angles.state[i]) x[i] -= turn * std::floor(x[i] / turn);
    if (problem.angles.state[i] && x[i] > turn / 2) x[i] -= turn;
  }
}

void smooth(const FilterProblem& problem, FilterAnswer& answer, FilterVariant variant) {
  answer.smoothed_means = answer.means;
  answer.smoothed_covs = answer.covs;
  for (std::size_t t = problem.steps.size() - 1; t-- > 0;) {
    const FilterStep& step = problem.steps[variant == FilterVariant::late_smoother ? t : t + 1];
    const Matrix forecast = times(times(step.F, answer.covs[t]), step.F.transpose()) + step.Q;
    const Matrix gain = times(times(answer.covs[t], step.F.transpose()), inverse(forecast));
    Vector surprise = answer.smoothed_means[t + 1] - times(step.F, answer.means[t]);
    if (variant != FilterVariant::smoother_without_control) surprise -= problem.push(t + 1);
    if (variant == FilterVariant::wrapped_state) wrap_state(surprise, problem);
    answer.smoothed_means[t] += times(gain, surprise);
    answer.smoothed_covs[t] +=
        times(times(gain, answer.smoothed_covs[t + 1] - forecast), gain.transpose());
  }
}

FilterAnswer run(const FilterProblem& problem, FilterVariant variant) {
  using enum FilterVariant;
  FilterAnswer answer;
  Vector m = problem.mean;
  Matrix p = problem.cov;
  bool converged = false;
  double loglik = 0;
  for (std::size_t t = 0; t < problem.steps.size(); ++t) {
    FilterStep step = problem.steps[t];
    if (variant == frozen_noise) {
      step = {step.F, problem.steps[0].Q, step.H, problem.steps[0].R, step.y};
    }
    if (variant == gap_is_zero && step.y.hasNaN()) step.y.setZero();
    if (variant == entry_drops_row && step.y.hasNaN()) step.y.setConstant(not_a_number);
    step = seen_part(step);
    const Vector earlier_mean = m;
    const Matrix earlier = p;
    const Matrix f = step.F * link_slopes(problem.link, m).asDiagonal();
    m = times(step.F, apply_link(problem.link, m));
    if (variant != late_control || t > 0) m += problem.push(variant == late_control ? t - 1 : t);
    p = (variant == transposed_f ? times(times(f.transpose(), p), f)
                                 : times(times(f, p), f.transpose())) +
        step.Q;
    if (variant == inflated) p *= 1.05;
    if (step.y.size() > 0) {
      const Matrix h =
          step.H *
          link_slopes(problem.link, variant == early_jacobian ? earlier_mean : m).asDiagonal();
      const Matrix cross = times(variant == gain_without_q ? Matrix(p - step.Q) : p, h.transpose());
      const Matrix s = step.R + (variant == assigning_product ? product_that_assigns(h, cross)
                                                              : times(h, cross));
      Vector innovation = step.y - times(step.H, apply_link(problem.link, m));
      const Vector turns = innovation - wrap(innovation, problem, t);
      if (variant != unwrapped) {
        innovation -=
            variant == wrapped_once ? Vector(turns.cwiseMax(-turn).cwiseMin(turn)) : turns;
      }
      if (variant == gated && innovation.dot(times(inverse(s), innovation).col(0)) > 25) {
        innovation.setZero();
      }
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
    if (variant == wrapped_state) wrap_state(m, problem);
    if (converged) p = earlier;
    converged = variant == steady_state && (p - earlier).squaredNorm() < 1e-19;
    answer.means.push_back(m);
    answer.covs.push_back(p);
  }
  answer.loglik = loglik;
  if (problem.link == Link::identity) smooth(problem, answer, variant);
  return answer;
}

Specimen specimen(const char* name, Expected expected, const Truth& truth, FilterVariant variant,
                  bool extended = false) {
  return {extended ? "extended" : "filter", name, expected, truth,
          [=](const JudgeOptions& options) {
            return (extended ? judge_extended : judge_filter)(
                [=](const FilterProblem& problem) { return run(problem, variant); }, options);
          }};
}

// A filter whose matrices are fixed when it is made.
Specimen constant_model(const char* name, Expected expected, const Truth& truth,
                        FilterVariant variant, bool declared) {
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

// With 2n sigma points. It differs from the extended filter wherever the link is not linear.
FilterAnswer unscented(const FilterProblem& problem) {
  FilterAnswer answer;
  Vector m = problem.mean;
  Matrix p = problem.cov;
  const Index n = m.size();
  Matrix offsets(n, 2 * n);
  const auto through = [&](const Matrix& matrix) -> std::pair<Vector, Matrix> {
    offsets << cholesky(n * p), -cholesky(n * p);
    Matrix images = offsets.colwise() + m;
    for (auto point : images.colwise()) point = apply_link(problem.link, point);
    images = times(matrix, images);
    const Vector centre = images.rowwise().mean();
    return {centre, (images.colwise() - centre) / std::sqrt(2 * n)};
  };
  for (const auto& [f, q, h, r, y] : problem.steps) {
    const auto [forecast, spread] = through(f);
    m = forecast;
    p = times(spread, spread.transpose()) + q;
    if (!y.hasNaN()) {
      const auto [expected, scatter] = through(h);
      const Matrix cross = times(offsets, scatter.transpose()) / std::sqrt(2 * n);
      const Matrix gain = times(cross, inverse(times(scatter, scatter.transpose()) + r));
      m += times(gain, y - expected);
      p -= times(gain, cross.transpose());
    }
    answer.means.push_back(m);
    answer.covs.push_back(p);
  }
  return answer;
}

Specimen with(const std::string& option, const char* name, Expected expected, const Truth& truth,
              FilterVariant variant, bool extended = false) {
  Specimen plain = specimen(name, expected, truth, variant, extended);
  return {plain.check + " --with " + option, name, expected, truth, [=](JudgeOptions options) {
            options.with = option == "…"
                               ? std::vector<std::string>{"control", "partial-gaps", "angles"}
                               : std::vector{option};
            return plain.judge(options);
          }};
}

// It reads only the data and the controls of a request. Its own model is `stated` after `edit`.
Specimen compiled_in(const char* name, Expected expected, const Truth& truth,
                     void (*edit)(FixedModel&), FilterVariant variant = FilterVariant::joseph,
                     const FixedModel& stated = tracker()) {
  FixedModel own = stated;
  if (edit != nullptr) edit(own);
  const Filter filter = [=](FilterProblem problem) {
    problem.mean = own.mean;
    problem.cov = own.cov;
    for (FilterStep& step : problem.steps) step = {own.F, own.Q, own.H, own.R, step.y};
    for (Control& control : problem.controls) control.B = own.B;
    return run(problem, variant);
  };
  return {"filter --model", name, expected, truth, [=](JudgeOptions options) {
            options.with = {"partial-gaps"};
            return judge_fixed_filter(filter, stated, options);
          }};
}

// A compass and a gyroscope, whose rate is the control and whose drift is the second state.
FixedModel heading() {
  return {.mean = Vector{{3, 0}},
          .cov = Matrix{{0.1, 0}, {0, 0.01}},
          .F = Matrix{{1, -0.5}, {0, 1}},
          .Q = Matrix{{0.001, 0}, {0, 0.0001}},
          .H = Matrix{{1, 0}},
          .R = scalar(0.03),
          .B = Vector{{0.5, 0}},
          .angles = {{true, false}, {true}}};
}

FixedModel tracker_with(void (*edit)(FixedModel&)) {
  FixedModel model = tracker();
  edit(model);
  return model;
}

}  // namespace

FixedModel tracker() {
  const auto in_the_plane = [](const Matrix& a) {
    return Matrix(Matrix::NullaryExpr(2 * a.rows(), 2 * a.cols(), [&](Index i, Index j) {
      return i % 2 == j % 2 ? a(i / 2, j / 2) : 0;
    }));
  };
  return {Vector{{0, 0, 1, 0.5}},
          in_the_plane(Matrix{{4, 0}, {0, 1}}),
          in_the_plane(Matrix{{1, 1}, {0, 1}}),
          in_the_plane(Matrix{{0.04, 0.06}, {0.06, 0.12}}),
          in_the_plane(Matrix{{1, 0}}),
          in_the_plane(scalar(4))};
}

FilterStep seen_part(const FilterStep& step) {
  std::vector<Index> seen;
  for (Index i = 0; i < step.y.size(); ++i) {
    if (!std::isnan(step.y[i])) seen.push_back(i);
  }
  return {step.F, step.Q, step.H(seen, Eigen::indexing::all), step.R(seen, seen), step.y(seen)};
}

Matrix wrap(Matrix innovations, const FilterProblem& problem, std::size_t step) {
  for (Index i = 0, row = 0; i < std::ssize(problem.angles.y); ++i) {
    if (std::isnan(problem.steps[step].y[i])) continue;
    for (double& x : innovations.row(row++)) {
      x = problem.angles.y[i] ? std::atan2(std::sin(x), std::cos(x)) : x;
    }
  }
  return innovations;
}

std::vector<Specimen> filters() {
  using enum Expected;
  return {
      specimen("P − KHP cancels", loses_digits, {"P − KHP cancels"}, FilterVariant::textbook),
      specimen("the smoother uses F and Q of the wrong step", fails, {"wrong step"},
               FilterVariant::late_smoother),
      specimen("the gain leaves out Q", fails, {"leaves out Q"}, FilterVariant::gain_without_q),
      specimen("a steady-state shortcut depends on units", fails, {"steady-state"},
               FilterVariant::steady_state),
      specimen("a matrix product assigns where it should add", fails, {"assigns"},
               FilterVariant::assigning_product),
      specimen("F is transposed", fails, {"F is transposed"}, FilterVariant::transposed_f),
      specimen("time-varying noise is frozen", fails, {"Q and R of the first step"},
               FilterVariant::frozen_noise),
      specimen("Joseph's form lacks KRKᵀ", fails, {"lacks its term KRKᵀ"},
               FilterVariant::half_joseph),
      specimen("2π is counted once for several observations", fails, {"log 2π once"},
               FilterVariant::one_constant),
      specimen("a step with no data drops P", fails, {"drops the predicted covariance"},
               FilterVariant::gap_drops_p),
      constant_model("a constant model reads a gap as 0", fails, {"taken as 0"},
                     FilterVariant::gap_is_zero, false),
      constant_model("a constant model", inconclusive, unnamed("--skip time-varying"),
                     FilterVariant::joseph, false),
      constant_model("a constant model", passes, {}, FilterVariant::joseph, true),
      specimen("Joseph's form", passes, {}, FilterVariant::joseph),
      specimen("the information form", passes, {}, FilterVariant::information),
      {"filter",
       "a square-root form",
       passes,
       {},
       [](const JudgeOptions& options) { return judge_filter(subjects::kalman_filter, options); }},
      specimen("the Jacobian of h is taken before the prediction", fails, {"before the prediction"},
               FilterVariant::early_jacobian, true),
      specimen("Joseph's form", passes, {}, FilterVariant::joseph, true),
      {"filter",
       "an unscented filter",
       passes,
       {},
       [](const JudgeOptions& options) { return judge_filter(unscented, options); }},
      {"extended", "an unscented filter, which needs another check", fails, unnamed("sigma points"),
       [](const JudgeOptions& options) { return judge_extended(unscented, options); }},
      specimen("an inflated forecast, likewise", fails, unnamed("check calibration --slack"),
               FilterVariant::inflated),
      with("…", "Joseph's form, with a state that is never wrapped", passes, {},
           FilterVariant::joseph),
      with("…", "a state that is wrapped", passes, {}, FilterVariant::wrapped_state, true),
      with("control", "the smoother leaves out the control", fails,
           {"smoother leaves out the control"}, FilterVariant::smoother_without_control),
      with("control", "the control comes a step late", fails, {"the one before"},
           FilterVariant::late_control),
      with("angles", "the innovation is not wrapped", fails, {"angle is not wrapped"},
           FilterVariant::unwrapped),
      with("angles", "it is wrapped by one turn at most", fails, unnamed("turns several times"),
           FilterVariant::wrapped_once),
      with("partial-gaps", "one missing entry drops the row", fails, {"drops the whole"},
           FilterVariant::entry_drops_row),
      compiled_in("a tracker in the plane", passes, {}, nullptr),
      costly(compiled_in("a heading, with a control and an angle", passes, {}, nullptr,
                         FilterVariant::wrapped_state, heading())),
      costly(compiled_in("a vague start, cov = 10⁶·I", passes, unnamed("costs the textbook filter"),
                         nullptr, FilterVariant::textbook, tracker_with([](FixedModel& m) {
                           m.cov = 1e6 * Matrix::Identity(4, 4);
                         }))),
      compiled_in("at 10⁹·I, the textbook smoother has no digits left", inconclusive,
                  unnamed("--strict"), nullptr, FilterVariant::textbook,
                  tracker_with([](FixedModel& m) { m.cov = 1e9 * Matrix::Identity(4, 4); })),
      costly(compiled_in("unstable dynamics", passes, {}, nullptr, FilterVariant::joseph,
                         tracker_with([](FixedModel& m) { m.F *= 1.5; }))),
      compiled_in("Q is 2% off", fails, {"another Q", "Its Q is 2% too large"},
                  [](FixedModel& m) { m.Q *= 1.02; }),
      compiled_in("Q is left out", fails, {"another Q"}, [](FixedModel& m) { m.Q.setZero(); }),
      compiled_in("one variance in R is an sd", fails, {"another R", "R[2, 2] is 2 in place of 4."},
                  [](FixedModel& m) { m.R(1, 1) = 2; }),
      costly(compiled_in("F is transposed", fails, {"another F", "Its F is transposed"},
                         [](FixedModel& m) { m.F.transposeInPlace(); })),
      costly(compiled_in("H has a stray entry", fails,
                         {"another H", "H[1, 3] is 0.1 in place of 0."},
                         [](FixedModel& m) { m.H(0, 2) = 0.1; })),
      costly(compiled_in("the start has another mean", fails, {"another mean"},
                         [](FixedModel& m) { m.mean[3] = 0; })),
      costly(compiled_in("the time step is halved", fails, {"another F and Q"},
                         [](FixedModel& m) {
                           m.F(0, 2) = m.F(1, 3) = 0.5;
                           m.Q /= 2;
                         })),
      compiled_in(
          "B has the wrong sign", fails, {"another B"}, [](FixedModel& m) { m.B *= -1; },
          FilterVariant::joseph, heading()),
      compiled_in("a step with no data drops P", fails, {"drops the predicted covariance"}, nullptr,
                  FilterVariant::gap_drops_p),
      costly(compiled_in("a gate rejects outliers", fails, unnamed("--skip outliers"), nullptr,
                         FilterVariant::gated)),
  };
}

}  // namespace bayescheck::zoo
