#pragma once

#include <bayescheck/report/page.hpp>

#include <chrono>

namespace bayescheck {

/// A section's outcome with its figures or, if it failed, with why. The label follows its title.
std::string to_terminal(const Section& section, std::string_view label, std::string_view work);

std::string indented(const std::string& text);

/// One line on a terminal's standard error, once work has taken a moment.
class Progress {
 public:
  ~Progress();
  void show(const std::string& text);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

}  // namespace bayescheck
