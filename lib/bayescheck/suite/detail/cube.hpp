#pragma once

// Each real generator maps [0, 1] onto its range. So a case is a point of a cube, together with its
// discrete choices. A coordinate is named by the random bits that it would otherwise be made from,
// which stay the same when other coordinates move.

#include <cstdint>
#include <map>

namespace bayescheck {

using CubePoint = std::map<std::uint64_t, double>;

/// While it lives, the real generators of this thread take the coordinates that `point` has, and
/// add to it those that it lacks.
class AtCubePoint {
 public:
  explicit AtCubePoint(CubePoint& point) { current = &point; }
  ~AtCubePoint() { current = nullptr; }
  AtCubePoint(const AtCubePoint&) = delete;
  AtCubePoint& operator=(const AtCubePoint&) = delete;

  static inline thread_local CubePoint* current = nullptr;
};

}  // namespace bayescheck
