#include <bayescheck/core/text.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/report/terminal.hpp>

#include <fmt/format.h>

#include <iostream>
#include <sstream>
#include <unistd.h>

namespace bayescheck {

std::string indented(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);) result += "        " + line + "\n";
  return result;
}

std::string to_terminal(const Section& section, std::string_view label, std::string_view work) {
  const bool failed = section.outcome == Outcome::fail;
  std::string text =
      fmt::format("{}  {:<42} {:<11} {:5.1f} s{}{}\n", failed ? "FAIL" : name_of(section.outcome),
                  section.title, label, section.seconds, work.empty() ? "" : "  ", work);
  if (failed) return text + indented(section.statement + "\n" + section.failure);
  text += indented(section.text);
  for (const Figure& figure : section.figures) {
    text += indented(fmt::format("{:<52} {}", figure.label, to_text(figure.value, figure.digits)));
  }
  return text;
}

void Progress::show(const std::string& text) {
  if (std::chrono::steady_clock::now() - start_ < std::chrono::milliseconds(300) ||
      isatty(STDERR_FILENO) == 0) {
    return;
  }
  std::cerr << "\r\033[K" << excerpt(text, 70) << std::flush;
  shown_ = true;
}

Progress::~Progress() {
  if (shown_) std::cerr << "\r\033[K" << std::flush;
}

}  // namespace bayescheck
