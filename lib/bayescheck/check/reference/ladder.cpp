// Cuts a series into stretches, and finds the precision that each needs.

#include <bayescheck/check/reference/comparison.hpp>
#include <bayescheck/check/reference/recursion.hpp>

#include <boost/multiprecision/cpp_bin_float.hpp>

#include <memory>

namespace bayescheck::reference {
namespace {

template <unsigned Digits>
using Decimal = boost::multiprecision::number<boost::multiprecision::cpp_bin_float<Digits>,
                                              boost::multiprecision::et_off>;
using Widest = Decimal<400>;
constexpr int rungs = 4;

// What passes from one stretch to the next.
struct Checkpoint {
  Both<Grid<Widest>> states{};  // empty at the start
  Both<long double> log_likelihoods{};
};

struct Stretch {
  Checkpoint start;
  int rung = 0;
};

struct Rung {
  virtual ~Rung() = default;
  virtual std::optional<Failure> filter(Checkpoint& at, const Matrix& data, Estimates& out) = 0;
  /// Over the stretch that it filtered last, from the law of z at its end.
  virtual std::optional<Failure> smooth(Both<Grid<Widest>>& z, Estimates& out) = 0;
};

template <typename T>
class RungOf final : public Rung {
 public:
  RungOf(const ConstantModel& model, const ReferenceRun& run)
      : smooths_(run.on_smoothed != nullptr),
        comparison_(model, cholesky<Fine>(model.R, 0).singular, run.covariances) {
    const auto cov = roots(model.cov);
    const auto q = roots(model.Q);
    const auto r = roots(model.R);
    for (const int k : {0, 1}) {
      dynamics_[k] = {to_grid(model.F).cast<T>(), q[k]};
      observation_[k] = {to_grid(model.H).cast<T>(), r[k]};
      initial_[k] = cov[k];
      initial_[k].cells.insert(initial_[k].cells.end(), model.mean.begin(), model.mean.end());
      ++initial_[k].cols;
    }
  }

  std::optional<Failure> filter(Checkpoint& at, const Matrix& data, Estimates& out) override {
    Both<Grid<T>> states = out.first == 0 ? initial_ : cast<T>(at.states);
    Both<long double> log_likelihoods = at.log_likelihoods;
    recursions_[1].reseed(out.first);
    history_.resize(smooths_ ? data.cols() : 0);
    for (Index t = 0; t < data.cols(); ++t) {
      for (const int k : {1, 0}) {
        Link<T>* link = smooths_ ? &history_[t].links[k] : nullptr;
        recursions_[k].predict(states[k], dynamics_[k], link);
        log_likelihoods[k] +=
            recursions_[k].update(states[k], observation_[k], data.col(t), out.white.col(t), link);
      }
      auto failure = Comparison::compare(log_likelihoods, out.first + t);
      if (!failure) failure = record(states, out.first + t, out);
      if (failure) return failure;
      if (smooths_) history_[t].states = states;
    }
    at = {cast<Widest>(states), log_likelihoods};
    return std::nullopt;
  }

  std::optional<Failure> smooth(Both<Grid<Widest>>& at, Estimates& out) override {
    Both<Grid<T>> z = cast<T>(at);
    for (Index t = std::ssize(history_) - 1; t >= 0; --t) {
      Both<Grid<T>> states;
      for (const int k : {0, 1}) {
        states[k] = recursions_[k].smoothed(history_[t].states[k], z[k]);
        recursions_[k].step_back(z[k], history_[t].links[k]);
      }
      if (const auto failure = record(states, out.first + t, out)) return failure;
    }
    at = cast<Widest>(z);
    return std::nullopt;
  }

 private:
  using Fine = std::conditional_t<std::is_same_v<T, Widest>, Widest, Decimal<50>>;
  struct Step {
    Both<Grid<T>> states;
    Both<Link<T>> links;
  };

  template <typename To, typename From>
  static Both<Grid<To>> cast(const Both<Grid<From>>& grids) {
    return {grids[0].template cast<To>(), grids[1].template cast<To>()};
  }

  // The twin gets more than all that the run's factor leaves out.
  static Both<Grid<T>> roots(const Matrix& covariance) {
    const Root<Fine> root = cholesky<Fine>(covariance, 0);
    const Fine inflation = 4 * covariance.rows() * root.remainder;
    auto factors = cast<T, Fine>(
        {root.factor, root.singular ? cholesky(covariance, inflation).factor : root.factor});
    for (Grid<T>& factor : factors) reflect_rows(factor, factor.rows, factor.cols);
    return factors;
  }

  std::optional<Failure> record(const Both<Grid<T>>& states, Index step, Estimates& out) {
    if constexpr (std::is_same_v<T, double>) {
      return comparison_.record(states[0], states[1], step, out);
    } else {
      const auto [run, twin] = cast<double>(states);
      return comparison_.record(run, twin, step, out);
    }
  }

  bool smooths_;
  Comparison comparison_;
  Both<Grid<T>> initial_;
  Both<Map<T>> dynamics_, observation_;
  Both<Recursion<T>> recursions_{Recursion<T>(false), Recursion<T>(true)};
  std::vector<Step> history_;
};

class Ladder {
 public:
  Ladder(const ConstantModel& model, const ReferenceRun& run)
      : model_(model), run_(run), least_rungs_((run.steps + length_ - 1) / length_) {}

  // A stretch may fail at every precision for the errors that it inherits. Then all up to it take
  // more digits, and if that does not help, all after it too.
  double climb() {
    for (int attempt = 0;; ++attempt) {
      std::optional<Failure> failure = filter();
      if (!failure && run_.on_smoothed) failure = smooth();
      if (!failure) return static_cast<double>(end_.log_likelihoods[0]);
      const int least = 1 + attempt / 2;
      if (least == rungs || failure->cause == Failure::Cause::overflow)
        throw std::range_error(failure->text());
      for (Index k = 0; k < std::ssize(least_rungs_); ++k) {
        if (attempt % 2 == 1 || k <= failure->step / length_) least_rungs_[k] = least;
      }
    }
  }

 private:
  Rung& rung(int k) {
    if (rungs_[k]) return *rungs_[k];
    if (k == 0) rungs_[k] = std::make_unique<RungOf<double>>(model_, run_);
    if (k == 1) rungs_[k] = std::make_unique<RungOf<long double>>(model_, run_);
    if (k == 2) rungs_[k] = std::make_unique<RungOf<Decimal<50>>>(model_, run_);
    if (k == 3) rungs_[k] = std::make_unique<RungOf<Widest>>(model_, run_);
    return *rungs_[k];
  }

  std::optional<Failure> filter_stretch(Index index, int precision, Checkpoint& at) {
    const Index n = model_.mean.size();
    const Index first = index * length_;
    const Index count = std::min(length_, run_.steps - first);
    out_ = {first, Matrix(n, count), Matrix(n, count), Matrix(run_.covariances ? n * n : 0, count),
            Matrix(model_.R.rows(), count)};
    return rung(precision).filter(at, run_.data(first, count), out_);
  }

  std::optional<Failure> filter() {
    end_ = {};
    stretches_.clear();
    for (Index k = 0; k < std::ssize(least_rungs_); ++k) {
      Stretch stretch{run_.on_smoothed ? end_ : Checkpoint(), least_rungs_[k]};
      while (const auto failure = filter_stretch(k, stretch.rung, end_)) {
        const bool overflows = failure->cause == Failure::Cause::overflow && stretch.rung > 0;
        if (overflows || ++stretch.rung == rungs) return failure;
      }
      stretches_.push_back(std::move(stretch));
      run_.on_filtered(out_);
    }
    return std::nullopt;
  }

  std::optional<Failure> smooth() {
    const Index n = model_.mean.size();
    Both<Grid<Widest>> z;
    z.fill(to_grid(Matrix::Identity(n, n + 1)).cast<Widest>());
    for (Index k = std::ssize(stretches_) - 1; k >= 0; --k) {
      filter_stretch(k, stretches_[k].rung, stretches_[k].start);
      if (auto failure = rung(stretches_[k].rung).smooth(z, out_)) {
        failure->cause = Failure::Cause::rounding;  // smoothing only lowers a variance
        return failure;
      }
      run_.on_smoothed(out_);
    }
    return std::nullopt;
  }

  const ConstantModel& model_;
  const ReferenceRun& run_;
  Index length_ = 64 + 2 * std::lround(std::sqrt(run_.steps));
  std::vector<int> least_rungs_;
  std::array<std::unique_ptr<Rung>, rungs> rungs_;
  std::vector<Stretch> stretches_;
  Checkpoint end_;
  Estimates out_;
};

}  // namespace
}  // namespace bayescheck::reference

double bayescheck::reference_filter(const ConstantModel& model, const ReferenceRun& run) {
  const Require require("reference_filter");
  const Index n = model.mean.size();
  require.at_least("steps", static_cast<double>(run.steps), 0);
  require.finite("mean", model.mean);
  for (const auto& [name, matrix, rows] : {std::tuple("F", &model.F, n),
                                           {"H", &model.H, model.R.rows()},
                                           {"cov", &model.cov, n},
                                           {"Q", &model.Q, n}}) {
    require.size(std::string("the number of rows of ") + name, matrix->rows(), rows);
    require.size(std::string("the number of columns of ") + name, matrix->cols(), n);
    require.finite(name, *matrix);
  }
  covariance_factor(model.cov, require, "cov");
  covariance_factor(model.Q, require, "Q");
  covariance_factor(model.R, require, "R");
  return reference::Ladder(model, run).climb();
}
