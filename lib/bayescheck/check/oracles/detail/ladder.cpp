// Cuts a series into stretches, and finds the precision that each needs.

#include <bayescheck/check/oracles/detail/comparison.hpp>
#include <bayescheck/check/oracles/detail/model_shapes.hpp>
#include <bayescheck/check/oracles/detail/recursion.hpp>
#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/core/detail/require.hpp>

#include <boost/mp11/algorithm.hpp>
#include <boost/multiprecision/cpp_bin_float.hpp>

#include <variant>

namespace bayescheck::reference {
namespace {

template <unsigned Digits>
using Decimal = boost::multiprecision::number<boost::multiprecision::cpp_bin_float<Digits>,
                                              boost::multiprecision::et_off>;
using Widest = Decimal<400>;

// What passes from one stretch to the next.
struct Checkpoint {
  Grid<Widest> state{};  // empty at the start
  long double log_likelihood = 0;
};

// The run or its twin, over one stretch. Each may have a thread, and so has its own cache lines.
template <typename T>
class alignas(64) Pass {
 public:
  Pass(const ConstantModel& model, bool smooths, bool is_twin)
      : smooths_(smooths),
        control_(model.B),
        recursion_(is_twin),
        initial_(root(model.cov, is_twin)),
        dynamics_{to_grid(model.F).cast<T>(), root(model.Q, is_twin)},
        observation_{to_grid(model.H).cast<T>(), root(model.R, is_twin)} {
    initial_.cells.insert(initial_.cells.end(), model.mean.begin(), model.mean.end());
    ++initial_.cols;
  }

  void filter(Checkpoint& at, Index first, const Matrix& columns, Trace& trace) {
    const Matrix data = columns.topRows(observation_.matrix.rows);
    Grid<T> state = first == 0 ? initial_ : at.state.cast<T>();
    long double log_likelihood = at.log_likelihood;
    recursion_.reseed(first);
    history_.resize(smooths_ ? data.cols() : 0);
    trace.resize(state.rows, data);
    for (Index t = 0; t < data.cols(); ++t) {
      Link<T>* link = smooths_ ? &history_[t].second : nullptr;
      recursion_.predict(state, dynamics_, link);
      recursion_.steer(state, control_, columns.col(t).tail(control_.cols()));
      log_likelihood +=
          recursion_.update(state, observation_, data.col(t), trace.white.col(t), link);
      trace.record(t, state);
      trace.log_likelihoods[t] = log_likelihood;
      if (smooths_) history_[t].first = state;
    }
    at = {state.template cast<Widest>(), log_likelihood};
  }

  void smooth(Grid<Widest>& at, Trace& trace) {
    Grid<T> z = at.cast<T>();
    for (Index t = std::ssize(history_) - 1; t >= 0; --t) {
      trace.record(t, recursion_.smoothed(history_[t].first, z));
      recursion_.step_back(z, history_[t].second);
    }
    at = z.template cast<Widest>();
  }

 private:
  // The twin gets more than all that the run's factor leaves out.
  static Grid<T> root(const Matrix& covariance, bool is_twin) {
    using Fine = std::conditional_t<std::is_same_v<T, Widest>, Widest, Decimal<50>>;
    Root<Fine> fine = cholesky<Fine>(covariance, 0);
    if (is_twin && fine.singular) {
      fine = cholesky<Fine>(covariance, 4 * covariance.rows() * fine.remainder);
    }
    Grid<T> factor = fine.factor.template cast<T>();
    reflect_rows(factor, factor.rows, factor.cols);
    return factor;
  }

  bool smooths_;
  Matrix control_;
  Recursion<T> recursion_;
  Grid<T> initial_;
  Map<T> dynamics_, observation_;
  std::vector<std::pair<Grid<T>, Link<T>>> history_;
};

using AnyPass = std::variant<Pass<double>, Pass<long double>, Pass<Decimal<50>>, Pass<Widest>>;
constexpr int rungs = std::variant_size_v<AnyPass>;

class Ladder {
 public:
  Ladder(const ConstantModel& model, const ReferenceRun& run)
      : model_(model),
        run_(run),
        comparison_(model, cholesky<Decimal<50>>(model.R, 0).singular, run.covariances),
        least_rungs_((run.steps + length_ - 1) / length_) {}

  // A stretch may fail at every precision for the errors that it inherits. Then all up to it take
  // more digits, and if that does not help, all after it too.
  double climb() {
    for (int attempt = 0;; ++attempt) {
      std::optional<Failure> failure = filter();
      if (!failure && run_.on_smoothed) failure = smooth();
      if (!failure) return static_cast<double>(end_[0].log_likelihood);
      const int least = 1 + attempt / 2;
      if (least == rungs || failure->cause == Failure::Cause::overflow) {
        throw std::range_error(failure->text());
      }
      for (Index k = 0; k < std::ssize(least_rungs_); ++k) {
        if (attempt % 2 == 1 || k <= failure->step / length_) least_rungs_[k] = least;
      }
    }
  }

 private:
  struct Stretch {
    Both<Checkpoint> start;
    int rung;
  };

  // Calls work(pass, k) on the run, k = 0, and on its twin.
  template <typename Work>
  void on_both(int rung, const Work& work) {
    run_tasks(2, run_.threads, [&](Index k) {
      std::optional<AnyPass>& pass = passes_[rung][k];
      const auto build = [&](auto precision) {
        if (!pass && rung == int{precision}) {
          pass.emplace(std::in_place_index<decltype(precision)::value>, model_,
                       run_.on_smoothed != nullptr, k == 1);
        }
      };
      boost::mp11::mp_for_each<boost::mp11::mp_iota_c<rungs>>(build);
      std::visit([&](auto& chosen) { work(chosen, k); }, *pass);
    });
  }

  Both<Checkpoint> filter_stretch(Index first, Stretch stretch) {
    const Matrix data = run_.data(first, std::min(length_, run_.steps - first));
    on_both(stretch.rung,
            [&](auto& pass, Index k) { pass.filter(stretch.start[k], first, data, traces_[k]); });
    return std::move(stretch.start);
  }

  std::optional<Failure> filter() {
    end_ = {};
    stretches_.clear();
    for (Index first = 0; first < run_.steps; first += length_) {
      Stretch stretch{end_, least_rungs_[first / length_]};
      for (;; ++stretch.rung) {
        end_ = filter_stretch(first, stretch);
        const std::optional<Failure> failure = comparison_.compare(traces_, first, out_);
        if (!failure) break;
        if (stretch.rung == rungs - 1 ||
            (failure->cause == Failure::Cause::overflow && stretch.rung > 0)) {
          return failure;
        }
      }
      if (run_.on_smoothed) stretches_.push_back(std::move(stretch));
      run_.on_filtered(out_);
    }
    return std::nullopt;
  }

  // Each stretch is filtered again, to the same digits, for its links.
  std::optional<Failure> smooth() {
    const Index n = model_.mean.size();
    Both<Grid<Widest>> z;
    z.fill(to_grid(Matrix::Identity(n, n + 1)).cast<Widest>());
    for (; !stretches_.empty(); stretches_.pop_back()) {
      const Index first = (std::ssize(stretches_) - 1) * length_;
      filter_stretch(first, stretches_.back());
      on_both(stretches_.back().rung, [&](auto& pass, Index k) { pass.smooth(z[k], traces_[k]); });
      if (auto failure = comparison_.compare(traces_, first, out_)) {
        failure->cause = Failure::Cause::rounding;  // smoothing only lowers a variance
        return failure;
      }
      run_.on_smoothed(out_);
    }
    return std::nullopt;
  }

  const ConstantModel& model_;
  const ReferenceRun& run_;
  Comparison comparison_;
  Index length_ = 64 + 2 * std::lround(std::sqrt(run_.steps));
  std::vector<int> least_rungs_;
  std::array<Both<std::optional<AnyPass>>, rungs> passes_;
  std::vector<Stretch> stretches_;
  Both<Checkpoint> end_;
  Both<Trace> traces_;
  Estimates out_;
};

}  // namespace
}  // namespace bayescheck::reference

double bayescheck::reference_filter(const ConstantModel& model, const ReferenceRun& run) {
  const Require require("reference_filter");
  require.at_least("steps", static_cast<double>(run.steps), 0);
  require_model_shapes(require, model);
  if (model.B.size() > 0) require.size("the number of rows of B", model.B.rows(), model.F.rows());
  require.finite("B", model.B);
  covariance_factor(model.cov, require, "cov");
  covariance_factor(model.Q, require, "Q");
  covariance_factor(model.R, require, "R");
  return reference::Ladder(model, run).climb();
}
