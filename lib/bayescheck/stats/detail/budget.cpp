#include <bayescheck/core/detail/require.hpp>
#include <bayescheck/core/text.hpp>
#include <bayescheck/stats/detail/budget.hpp>

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace bayescheck {
namespace {
constexpr Require budget_requires("FalseAlarmBudget");
}

FalseAlarmBudget::FalseAlarmBudget(double total) : total_(total) {
  budget_requires.that(total > 0 && total < 1, "total", total, "in (0, 1)");
}

double FalseAlarmBudget::share(int parts) const {
  budget_requires.some("parts", parts);
  // Strictly below total/parts, so that rounding cannot lift the sum of the shares over the total.
  const double most = (1 - 1e-9) * total_ / parts;
  const double scale = std::pow(10.0, 2 - std::floor(std::log10(most)));
  return std::floor(most * scale) / scale;
}

void FalseAlarmBudget::spend(double level) {
  budget_requires.positive("level", level);
  if (spent_ + level > total_) {
    throw std::logic_error(
        fmt::format("the false-alarm budget is overspent: a test at level {} is due, with {} of {} "
                    "already spent",
                    to_text(level, 3), to_text(spent_, 3), to_text(total_, 3)));
  }
  spent_ += level;
}

}  // namespace bayescheck
