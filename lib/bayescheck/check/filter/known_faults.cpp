#include "detail.hpp"
#include <bayescheck/core/dense.hpp>

#include <cmath>
#include <numbers>

namespace bayescheck::judging {
namespace {

enum class Fault : std::uint8_t {
  gain_omits_q,
  q_omitted,
  first_prediction_omitted,
  covariance_not_propagated,
  covariance_not_updated,
  f_transposed,
  h_transposed,
  product_assigns,
  sd_for_variance,
  diagonal_q,
  diagonal_r,
  first_model_reused,
  first_noise_reused,
  joseph_without_r,
  missing_skips_covariance,
  missing_as_zero,
  missing_skips_prediction,
  covariance_frozen,
  cancellation,
  smoother_one_step_off,
  smoother_omitted,
  loglik_omits_constant,
  loglik_constant_once,
  loglik_omits_determinant,
  loglik_of_last_step,
  loglik_negated,
  h_tangent_too_early,
  f_tangent_too_late,
  tangent_for_h,
  tangent_for_f,
  link_ignored,
  control_ignored,
  control_one_step_late,
  smoother_omits_control,
  entry_drops_row,
  entry_as_zero,
  not_wrapped,
  wrapped_one_way,
  all_wrapped,
  asymmetry_stays,
};

struct Named {
  Fault fault;
  const char* name;
};

constexpr Named catalogue[]{
    {Fault::gain_omits_q, "the gain leaves out Q"},
    {Fault::q_omitted, "the prediction leaves out Q"},
    {Fault::first_prediction_omitted, "the first step updates without predicting"},
    {Fault::covariance_not_propagated, "the covariance is not multiplied by F"},
    {Fault::covariance_not_updated, "the update leaves the covariance as it was"},
    {Fault::f_transposed, "F is transposed, as in FᵀPF"},
    {Fault::h_transposed, "H is transposed"},
    {Fault::product_assigns,
     "a matrix product assigns where it should add, and keeps only its last term"},
    {Fault::sd_for_variance, "Q and R are taken for standard deviations"},
    {Fault::diagonal_q, "only the diagonal of Q is used"},
    {Fault::diagonal_r, "only the diagonal of R is used"},
    {Fault::first_model_reused, "the matrices of the first step are used at every step"},
    {Fault::first_noise_reused, "Q and R of the first step are used at every step"},
    {Fault::joseph_without_r, "Joseph's form lacks its term KRKᵀ"},
    {Fault::missing_skips_covariance, "a step with no data drops the predicted covariance"},
    {Fault::missing_as_zero, "a missing y is taken as 0"},
    {Fault::missing_skips_prediction, "a missing y skips the prediction too"},
    {Fault::covariance_frozen, "the covariance is frozen after the first step, as by a "
                               "steady-state shortcut whose threshold depends on units"},
    {Fault::cancellation, "P − KHP cancels, which a square-root form avoids"},
    {Fault::smoother_one_step_off, "the smoother uses F and Q of the wrong step"},
    {Fault::smoother_omitted, "the smoother returns the filter's results"},
    {Fault::loglik_omits_constant, "the log-likelihood leaves out log 2π"},
    {Fault::loglik_constant_once, "the log-likelihood counts log 2π once for several observations"},
    {Fault::loglik_omits_determinant, "the log-likelihood leaves out log det S"},
    {Fault::loglik_of_last_step, "the log-likelihood is that of the last step alone"},
    {Fault::loglik_negated, "the log-likelihood has the wrong sign"},
    {Fault::h_tangent_too_early, "the Jacobian of h is taken before the prediction"},
    {Fault::f_tangent_too_late, "the Jacobian of f is taken after the prediction"},
    {Fault::tangent_for_h, "the innovation uses the Jacobian times the mean in place of h"},
    {Fault::tangent_for_f, "the prediction uses the Jacobian times the mean in place of f"},
    {Fault::link_ignored, "the link is ignored"},
    {Fault::control_ignored, "the control is left out"},
    {Fault::control_one_step_late, "each step takes the control of the one before"},
    {Fault::smoother_omits_control, "the smoother leaves out the control"},
    {Fault::entry_drops_row, "one missing entry drops the whole of y"},
    {Fault::entry_as_zero, "a missing entry of y is taken as 0"},
    {Fault::not_wrapped, "the innovation of an angle is not wrapped"},
    {Fault::wrapped_one_way, "an innovation below −π is not wrapped, as by C's fmod"},
    {Fault::all_wrapped, "innovations are wrapped that are no angles"},
};

Matrix sandwich(const Matrix& outer, const Matrix& inner) {
  return product(product(outer, inner), Matrix(outer.transpose()));
}

// The textbook filter and smoother, with one fault.
class FaultyFilter {
 public:
  FaultyFilter(const FilterProblem& problem, Fault fault)
      : problem_(problem),
        fault_(fault),
        link_(fault == Fault::link_ignored ? Link::identity : problem.link),
        mean_(problem.mean),
        cov_(problem.cov) {}

  FilterAnswer run() {
    for (std::size_t t = 0; t < problem_.steps.size(); ++t) {
      const FilterStep step = misread(t);
      const Vector earlier = mean_;
      const bool is_gap = step.y.array().isNaN().all();
      const bool skipped = (has(Fault::first_prediction_omitted) && t == 0) ||
                           (has(Fault::missing_skips_prediction) && is_gap);
      const Matrix earlier_cov = cov_;
      if (!skipped) predict(step, push(t));
      if (has(Fault::missing_skips_covariance) && is_gap) cov_ = earlier_cov;
      if (!is_gap) update(step, has(Fault::h_tangent_too_early) ? earlier : Vector(mean_));
      if (has(Fault::covariance_frozen) && t > 0) cov_ = answer_.covs[0];
      answer_.means.push_back(mean_);
      answer_.covs.push_back(cov_);
    }
    answer_.loglik = has(Fault::loglik_negated) ? -loglik_ : loglik_;
    if (problem_.link == Link::identity) smooth();
    return answer_;
  }

 private:
  [[nodiscard]] bool has(Fault fault) const { return fault_ == fault; }

  [[nodiscard]] FilterStep misread(std::size_t t) const {
    FilterStep step = problem_.steps[t];
    if (const FilterStep& first = problem_.steps[0]; first.y.size() == step.y.size()) {
      if (has(Fault::first_model_reused)) step = {first.F, first.Q, first.H, first.R, step.y};
      if (has(Fault::first_noise_reused)) step = {step.F, first.Q, step.H, first.R, step.y};
    }
    if (has(Fault::q_omitted)) step.Q.setZero();
    if (has(Fault::h_transposed) && step.H.rows() == step.H.cols()) step.H.transposeInPlace();
    if (has(Fault::sd_for_variance)) {
      step = {step.F, product(step.Q, step.Q), step.H, product(step.R, step.R), step.y};
    }
    if (has(Fault::diagonal_q)) step.Q = Matrix(step.Q.diagonal().asDiagonal());
    if (has(Fault::diagonal_r)) step.R = Matrix(step.R.diagonal().asDiagonal());
    if (has(step.y.array().isNaN().all() ? Fault::missing_as_zero : Fault::entry_as_zero)) {
      step.y = step.y.array().isNaN().select(0, step.y);
    }
    if (has(Fault::entry_drops_row) && step.y.hasNaN()) step.y.setConstant(not_a_number);
    return step;
  }

  [[nodiscard]] Vector push(std::size_t t) const {
    if (has(Fault::control_ignored)) return 0 * problem_.mean;
    if (!has(Fault::control_one_step_late)) return problem_.push(t);
    return t > 0 ? problem_.push(t - 1) : Vector(0 * problem_.mean);
  }

  [[nodiscard]] Vector wrap(Vector innovation) const {
    for (Index i = 0; i < std::ssize(problem_.angles.y) && !has(Fault::not_wrapped); ++i) {
      const bool is_missed = has(Fault::wrapped_one_way) && innovation[i] < 0;
      if ((problem_.angles.y[i] || has(Fault::all_wrapped)) && !is_missed) {
        innovation[i] = wrapped(innovation[i]);
      }
    }
    return innovation;
  }

  void predict(const FilterStep& step, const Vector& push) {
    const Vector next = product(step.F, apply_link(link_, mean_)) + push;
    Matrix f =
        step.F * link_slopes(link_, has(Fault::f_tangent_too_late) ? next : mean_).asDiagonal();
    mean_ = has(Fault::tangent_for_f) ? Vector(product(f, mean_) + push) : next;
    if (has(Fault::f_transposed)) f.transposeInPlace();
    cov_ = (has(Fault::covariance_not_propagated) ? cov_ : sandwich(f, cov_)) + step.Q;
  }

  void update(const FilterStep& step, const Vector& tangent_point) {
    const std::vector<Index> seen = present(step.y);
    const Matrix whole = step.H * link_slopes(link_, tangent_point).asDiagonal();
    const Matrix h = whole(seen, Eigen::indexing::all);
    const Matrix r = step.R(seen, seen);
    const Matrix cross =
        product(has(Fault::gain_omits_q) ? Matrix(cov_ - step.Q) : cov_, Matrix(h.transpose()));
    const Matrix s = r + (has(Fault::product_assigns) ? product(h.rightCols(1), cross.bottomRows(1))
                                                      : product(h, cross));
    const Matrix gain = product(cross, inverse(s));
    const Vector forecast = has(Fault::tangent_for_h) ? product(whole, mean_)
                                                      : product(step.H, apply_link(link_, mean_));
    const Vector innovation = wrap(step.y - forecast)(seen);
    mean_ += product(gain, innovation);
    if (has(Fault::asymmetry_stays)) {
      cov_.triangularView<Eigen::StrictlyUpper>() *= 1 + epsilon;
      cov_ -= product(gain, cross.transpose());
    } else if (!has(Fault::covariance_not_updated)) {
      cov_ -= product(gain, product(h, cov_));
    }
    if (has(Fault::joseph_without_r)) cov_ -= sandwich(gain, r);

    if (has(Fault::loglik_of_last_step)) loglik_ = 0;
    loglik_ -= sandwich(innovation.transpose(), inverse(s))(0, 0) / 2;
    if (!has(Fault::loglik_omits_constant)) {
      const Index count = has(Fault::loglik_constant_once) ? 1 : s.rows();
      loglik_ -= static_cast<double>(count) * std::log(2 * std::numbers::pi) / 2;
    }
    if (!has(Fault::loglik_omits_determinant) && s.allFinite()) {
      loglik_ -= thin_svd(s).values.array().log().sum() / 2;
    }
  }

  void smooth() {
    auto& means = answer_.smoothed_means = answer_.means;
    auto& covs = answer_.smoothed_covs = answer_.covs;
    for (std::size_t next = means.size(); next-- > 1 && !has(Fault::smoother_omitted);) {
      const std::size_t t = next - 1;
      const FilterStep step = misread(has(Fault::smoother_one_step_off) ? t : next);
      const Matrix forecast = sandwich(step.F, covs[t]) + step.Q;
      const Matrix gain = product(product(covs[t], Matrix(step.F.transpose())), inverse(forecast));
      const Vector control = has(Fault::smoother_omits_control) ? Vector(0 * means[t]) : push(next);
      means[t] += product(gain, means[next] - product(step.F, means[t]) - control);
      covs[t] += sandwich(gain, covs[next] - forecast);
    }
  }

  const FilterProblem& problem_;
  Fault fault_;
  Link link_;
  Vector mean_;
  Matrix cov_;
  double loglik_ = 0;
  FilterAnswer answer_;
};

}  // namespace

FilterAnswer textbook_filter(const FilterProblem& problem) {
  return FaultyFilter(problem, Fault::cancellation).run();
}

FilterAnswer fragile_filter(const FilterProblem& problem) {
  return FaultyFilter(problem, Fault::asymmetry_stays).run();
}

std::string known_filter_fault(const Filter& filter, const FilterAnswer& observed, Stage stage,
                               double tolerance, const Inquiry& inquiry) {
  const auto gives = [&](Fault fault, const FilterProblem& problem, const FilterAnswer& answer) {
    const auto mismatch =
        first_mismatch(answer, FaultyFilter(problem, fault).run(), problem, tolerance);
    return !mismatch || mismatch->stage > stage;
  };
  // The textbook filter has just the fault of cancellation. If it fits, so does each fault that
  // this problem does not touch.
  const auto failing = problem_of<FilterProblem>(inquiry.which);
  const bool textbook_fits = gives(Fault::cancellation, failing, observed);
  std::vector<Named> faults(std::begin(catalogue), std::end(catalogue));
  std::erase_if(faults, [&](const Named& each) {
    if (textbook_fits) return each.fault != Fault::cancellation;
    if (each.fault == Fault::covariance_frozen && !has_tag(inquiry.which.tags, tag::units)) {
      return true;
    }
    return !gives(each.fault, failing, observed);
  });
  return confirm(faults, inquiry.ordinary_witnesses(), inquiry.budget, [&](const Case& witness) {
    const auto problem = problem_of<FilterProblem>(witness);
    return [=, answer = filter(problem)](const Named& each) {
      // After one step, such a filter's answer depends on whether it wraps its state.
      if (has_tag(witness.tags, tag::angles) &&
          (each.fault == Fault::not_wrapped || each.fault == Fault::wrapped_one_way)) {
        const auto mismatch =
            first_mismatch(answer, FaultyFilter(problem, each.fault).run(), problem, tolerance);
        return !mismatch || mismatch->step > 0;
      }
      return gives(each.fault, problem, answer) || (each.fault == Fault::covariance_frozen &&
                                                    gives(Fault::cancellation, problem, answer));
    };
  });
}

}  // namespace bayescheck::judging
