#pragma once

#include <bayescheck/check/engine/two_samples.hpp>
#include <bayescheck/check/model/judge.hpp>

#include <unordered_set>

namespace bayescheck::judging {

/// Takes in the replies, and refuses those whose replicates are not independent.
class Intake {
 public:
  Transitions read(const Replicate& reply, Index count);

  std::optional<Layout> layout;  ///< from the first reply on

 private:
  std::unordered_set<std::size_t> seen_;
};

/// Adds the tilt, as `measure_tilt` does. `grow(n)` gives at least n fresh replicates.
bool measure_model_tilt(Finding& finding, const TwoSamples& samples, Index most,
                        const std::function<const Transitions&(Index)>& grow);

}  // namespace bayescheck::judging
