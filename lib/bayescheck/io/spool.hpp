#pragma once

#include <bayescheck/core/types.hpp>

#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bayescheck {

/// A nameless file. Unlike a pipe it never fills up, so neither side can block.
class Scratch {
 public:
  explicit Scratch(std::string_view text = "");

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
  [[nodiscard]] std::string text() const;
  void read(std::size_t offset, std::span<std::byte> bytes) const;
  void write(std::size_t offset, std::span<const std::byte> bytes);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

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
