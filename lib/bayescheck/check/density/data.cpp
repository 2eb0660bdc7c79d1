// A datum that the density leaves out leaves every score as it should be. But then no change in it
// changes log p(θ', y) − log p(θ, y).

#include "detail/subject.hpp"
#include <bayescheck/check/engine/rounding.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace bayescheck::judging::density {
namespace {

// Each has the values at θ and at θ'. A point that leaves or enters the support is a change.
bool is_changed(const Eigen::Array2d& before, const Eigen::Array2d& after) {
  if ((before.isFinite() != after.isFinite()).any()) return true;
  const Eigen::Vector4d all(before[0], before[1], after[0], after[1]);
  const double rounding = (std::ranges::all_of(all, fits_a_float) ? 2e-7 : 1e-14) * all.lpNorm<1>();
  return std::abs((after[1] - after[0]) - (before[1] - before[0])) > rounding;
}

}  // namespace

Outcome probe_data(Subject& subject, Trial& trial) {
  constexpr Index count = 64;
  subject.simulate(trial.random, count);
  const Names names = guarded(subject.requests.varying_data)();
  if (names.empty()) {
    return Pass{.note = "none varies",
                .caveat = "No data were probed, so a density that ignores some would pass too."};
  }
  std::vector<Index> idle(names.size());
  std::iota(idle.begin(), idle.end(), 0);
  const Index most = std::min<Index>(512, 100'000 / subject.replicates.rows());  // in a request
  for (Index j = 0; j < count; ++j) {
    const Vector other = subject.replicates.col((j + 1) % count);
    std::vector<Index> still;
    for (Index first = 0; first < std::ssize(idle); first += most) {
      if (!trial.budget.stopped().empty()) throw OutOfBudget(trial.budget.stopped());
      const auto some = std::span(idle).subspan(first, std::min(most, std::ssize(idle) - first));
      Points points{.replicates = {j}};
      points.add(j, other);
      for (const Index datum : some) {
        points.swaps.push_back({points.add(j), datum});
        points.swaps.push_back({points.add(j, other), datum});
      }
      const Vector values = subject.evaluate(Function::logp, points);
      for (Index k = 0; k < std::ssize(some); ++k) {
        if (!is_changed(values.head<2>(), values.segment<2>(2 + 2 * k))) still.push_back(some[k]);
      }
    }
    idle = still;
  }
  if (idle.empty()) {
    return Pass{.note = fmt::format("all {} that vary change the posterior", names.size())};
  }
  Names ignored;
  for (const Index datum : idle) ignored.push_back(names[datum]);
  return Undecided{fmt::format("no change in {} changes the posterior, in {} data sets. If that is "
                               "meant, as for masked data, say so with --skip data",
                               in_short(ignored), count)};
}

}  // namespace bayescheck::judging::density
