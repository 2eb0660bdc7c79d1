#pragma once

#include <bayescheck/check/reference_filter.hpp>
#include <bayescheck/io/spool.hpp>

#include <iosfwd>

namespace bayescheck::cli {

/// The filtered or the smoothed estimates of the steps from `first` on, in bounded memory.
class Track {
 public:
  Track(Index first, Index steps, bool backwards)
      : first_(first), steps_(steps), backwards_(backwards) {}

  void add(const Estimates& stretch);
  [[nodiscard]] Index steps() const { return steps_; }
  [[nodiscard]] Estimates read(Index first, Index count) const;

 private:
  Index first_, steps_;
  bool backwards_;
  Index states_ = 0, entries_ = 0, outputs_ = 0;
  Spool numbers_;
};

/// The filtered track, and then any smoothed one.
using Tracks = std::vector<Track>;

/// From the step `first` on: its number, and the mean and sd of each of the first states.
void write_rows(std::ostream& out, const Tracks& tracks, Index first, Index states, bool csv);

/// The JSON members means and covs of each track, each followed by a comma.
void write_members(std::ostream& out, const Tracks& tracks);

}  // namespace bayescheck::cli
