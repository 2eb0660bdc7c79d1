#pragma once

// Loops whose current values are printed with any failure inside them.

#include <bayescheck/core/text.hpp>
#include <bayescheck/report/plot.hpp>
#include <bayescheck/suite/expect.hpp>
#include <bayescheck/suite/generators.hpp>
#include <bayescheck/suite/golden.hpp>

#include <string>
#include <utility>
#include <vector>

namespace bayescheck {

/// One entry in the description of the current case, for its own lifetime.
class Given {
 public:
  explicit Given(std::string description = "");
  ~Given();
  Given(const Given&) = delete;
  Given& operator=(const Given&) = delete;

  void describe(std::string description) const;  ///< in place of the earlier one

 private:
  std::size_t position_;
};

/// A range of values, each of which is a Given in its turn.
template <typename Value>
class Each {
 public:
  Each(std::string prefix, std::vector<Value> values)
      : prefix_(std::move(prefix)), values_(std::move(values)) {}

  struct Iterator {
    const Each* range;
    std::size_t index;

    const Value& operator*() const {
      range->given_.describe(range->prefix_ + to_text(range->values_[index]));
      return range->values_[index];
    }
    void operator++() {
      // A range may outlive its loop, and its last value says nothing about later checks.
      if (++index == range->values_.size()) range->given_.describe("");
    }
    bool operator==(const Iterator&) const = default;
  };

  [[nodiscard]] int size() const { return static_cast<int>(values_.size()); }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, values_.size()}; }

 private:
  std::string prefix_;
  std::vector<Value> values_;
  Given given_;
};

/// for (const double p : each("p", {1, 2, 3}))
inline Each<double> each(const std::string& name, std::vector<double> values) {
  return {name + " = ", std::move(values)};
}

/// The rows of a golden file that this claim declares. It must use every cell of them. Throws
/// std::logic_error for any other file.
Each<GoldenRow> golden_rows(const std::string& file);

/// How many cases a loop takes at standard effort.
struct Cases {
  Index random;
  std::optional<Index> search = std::nullopt;  ///< at most; by default 20 times as many, 0 for none
};

/// Runs the body on so many generated cases. From the best of those, a search then moves the real
/// numbers towards breaking each inequality. A search is evidence, and no proof. A case in which an
/// expect_… or EXPECT_… fails or an exception escapes is shrunk, and the smallest is reported.
///
/// A case that asserts nothing is replaced. The loop fails if none asserts anything, or if a bound
/// is never finite. It throws if it is nested, or has no cases.
void for_all(int cases, const std::function<void()>& body,
             std::source_location at = std::source_location::current());
void for_all(const Cases& cases, const std::function<void()>& body,
             std::source_location at = std::source_location::current());

/// Passes only if such a loop breaks an expect_… of the body, and records the shrunk case. An
/// exception, a NaN or an inequality that misses by rounding is no counterexample. A search might
/// miss, so this ignores the run's seed and effort, as an experiment does.
void expect_counterexample(const Label& statement, int cases, const std::function<void()>& body);
void expect_counterexample(const Label& statement, const Cases& cases,
                           const std::function<void()>& body);

/// A case that misses the hypothesis ends here, does not count, and is replaced. `for_all` fails if
/// that leaves too few, as it may when less than one case in ten meets it.
void assume(bool hypothesis);

/// A picture for the report, of the case that comes nearest to breaking the inequality just before
/// this call, or that breaks the loop. `plot` is called for that case alone.
void plot_worst_case(const std::function<Plot()>& plot);

namespace detail {
void note_drawn(const std::string& name, const std::string& value);
}

/// A generated value inside `for_all`. A failure prints it in full, under this name.
template <typename Value>
Value draw(const std::string& name, const rc::Gen<Value>& generator) {
  Value value = *generator;
  if constexpr (!std::is_integral_v<Value> && requires { to_text(value); }) {
    detail::note_drawn(name, to_text(value));
  } else {
    detail::note_drawn(name, rc::toString(value));
  }
  return value;
}

}  // namespace bayescheck
