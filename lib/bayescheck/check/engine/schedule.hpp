#pragma once

// Which case is asked next. Bets hold wherever they stop, so no choice here can cause a false
// alarm.

#include <bayescheck/core/types.hpp>

#include <algorithm>
#include <optional>
#include <span>

namespace bayescheck::judging {

/// How far a case has come, in its own units.
struct Standing {
  Index units = 0;
  Index planned = 1;  ///< for right code
  Index most = 1;     ///< that it may have; 0 once it is closed
  double work = 0;
  double needed = 0;  ///< for a verdict, if that is known
  bool is_suspicious = false;
};

/// Why a case should be asked again, from the most pressing reason to none.
enum class Need : std::uint8_t { first_look, suspicion, evidence, power, none };

inline Need need_of(const Standing& s) {
  if (s.units >= s.most) return Need::none;
  if (s.units == 0) return Need::first_look;
  if (s.is_suspicious) return Need::suspicion;
  if (s.needed > static_cast<double>(s.units) && s.needed <= static_cast<double>(s.most)) {
    return Need::evidence;
  }
  return s.units < s.planned ? Need::power : Need::none;
}

/// The most pressing case. Those that lack evidence go from the plainest, so that one of them gets
/// a verdict early. The others go by the least work.
inline std::optional<std::size_t> next_case(std::span<const Standing> cases) {
  const auto next = std::ranges::min_element(cases, {}, [](const Standing& s) {
    return std::pair(need_of(s), need_of(s) == Need::evidence ? 0 : s.work);
  });
  if (next == cases.end() || need_of(*next) == Need::none) return std::nullopt;
  return static_cast<std::size_t>(next - cases.begin());
}

/// The units of its next turn. They double up to the plan, and then grow by a quarter.
inline Index turn_length(const Standing& s, Index first) {
  if (s.units == 0) return first;
  return std::max(first,
                  s.units < s.planned ? std::min(s.units, s.planned - s.units) : s.units / 4);
}

}  // namespace bayescheck::judging
