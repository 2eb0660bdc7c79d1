#pragma once

#include <bayescheck/core/types.hpp>
#include <bayescheck/io/process.hpp>

#include <span>

namespace bayescheck {

/// A list of numbers in bounded memory: all but its last 32 MB wait in a temporary file.
class Spool {
 public:
  [[nodiscard]] Index size() const { return filed_ + std::ssize(tail_); }
  void append(std::span<const double> numbers);
  void truncate(Index size);

  /// The numbers from `first` on, column by column.
  [[nodiscard]] Matrix read(Index first, Index rows, Index columns) const;

 private:
  std::optional<Scratch> file_;
  Index filed_ = 0;
  std::vector<double> tail_;
};

}  // namespace bayescheck
