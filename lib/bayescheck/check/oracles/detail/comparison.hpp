#pragma once

#include <bayescheck/check/oracles/detail/grid.hpp>
#include <bayescheck/check/reference_filter.hpp>

#include <array>
#include <optional>

namespace bayescheck::reference {

/// Of the run, and of its twin.
template <typename Value>
using Both = std::array<Value, 2>;

struct Failure {
  enum class Cause : std::uint8_t { rounding, singular, overflow } cause;
  Index step;
  std::optional<Index> state;  ///< none for the log-likelihood

  [[nodiscard]] std::string text() const;
};

/// What a pass finds at each step of a stretch, rounded to doubles.
struct Trace {
  Matrix states;  ///< each [A m] in one column
  Matrix white;
  std::vector<long double> log_likelihoods;  ///< of all the data so far

  void resize(Index dimension, const Matrix& data);

  template <typename T>
  void record(Index step, const Grid<T>& state) {
    for (Index i = 0; i < states.rows(); ++i) states(i, step) = static_cast<double>(state.cells[i]);
  }
};

class Comparison {
 public:
  Comparison(const ConstantModel& model, bool has_exact_data, bool covariances);

  /// Gives the run's estimates, up to the first step at which its twin parts from it.
  std::optional<Failure> compare(const Both<Trace>& traces, Index first, Estimates& estimates);

 private:
  std::optional<Failure> compare_states(const Both<Trace>& traces, Index column,
                                        Estimates& estimates);

  bool covariances_;
  Vector least_sd_;
  Vector sd_;
};

}  // namespace bayescheck::reference
