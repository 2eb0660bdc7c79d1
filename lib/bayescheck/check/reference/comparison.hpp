#pragma once

#include <bayescheck/check/reference/grid.hpp>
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

class Comparison {
 public:
  Comparison(const ConstantModel& model, bool has_exact_data, bool covariances);

  /// Fills the step's column from the run's [A m], if its twin's agrees.
  std::optional<Failure> record(const Grid<double>& run, const Grid<double>& twin, Index step,
                                Estimates& estimates);
  static std::optional<Failure> compare(const Both<long double>& log_likelihoods, Index step);

 private:
  bool covariances_;
  Vector least_sd_;
  Vector sd_;
};

}  // namespace bayescheck::reference
