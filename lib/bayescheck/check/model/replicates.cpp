#include "detail.hpp"

#include <algorithm>

namespace bayescheck::judging {

Transitions Intake::read(const Replicate& reply, Index count) {
  if (!layout) {
    layout.emplace(reply.before, count, "before", reply.shapes);
    layout->require_loglik("before");
  }
  Transitions moved{layout->simulated(reply.before, count, "before"),
                    layout->table(reply.after, count, "after")};
  for (Index j = 0; j < count; ++j) {
    if (moved.ends.col(j).allFinite()) continue;
    const auto sizes = moved.starts.col(j).array().abs();
    if ((sizes > 1e300 || (sizes > 0 && sizes < 1e-300)).any()) {
      throw Malformed("the simulator reaches the limits of a double, where a step overflows. Use a "
                      "narrower prior, or report logarithms");
    }
    throw WrongAnswer(layout->flaw_in(moved.ends, "after"));
  }
  for (Index i = 0; i < std::min<Index>(layout->parameters, 32); ++i) {
    for (const Index length : {16, 100}) {
      if (length > count) continue;
      const Vector first = moved.starts.row(i).head(length);
      if (!is_unrepeatable(first)) continue;
      if (!seen_.insert(fingerprint(first) + i).second) {
        throw Malformed(layout->names[i] + " has the same values as in an earlier reply. Does the "
                                           "program use the request's seed?");
      }
      if (first.tail(length - 1) == moved.ends.row(i).head(length - 1).transpose()) {
        throw Malformed("each replicate begins where the last one ended, as in a chain. Each "
                        "must draw its parameters afresh from the prior");
      }
      break;
    }
  }
  return moved;
}

}  // namespace bayescheck::judging
