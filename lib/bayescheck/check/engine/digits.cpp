#include <bayescheck/check/engine/digits.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace bayescheck::judging {
namespace {

constexpr int fewest = 3;  // an answer such as 0 or 1.5 is no sign of rounding
constexpr int plenty = 12;

}  // namespace

void Digits::add(const Matrix& answer) {
  for (const double x : answer.reshaped().head(std::min<Index>(answer.size(), 64))) {
    if (std::min(significant_, decimals_) > plenty) return;
    if (x == 0 || !std::isfinite(x)) continue;
    std::string text(32, '\0');
    std::to_chars(text.data(), &text.back(), std::abs(x), std::chars_format::scientific);
    const std::size_t e = text.find('e');  // as in 1e-07 or 1.25e+02
    const int count = std::max(1, static_cast<int>(e) - 1);
    significant_ = std::max(significant_, count);
    decimals_ = std::max(decimals_, count - 1 - std::stoi(text.substr(e + 1)));
  }
}

double Digits::step(double size) const {
  if (significant_ < fewest) return 0;
  const double last_digit = std::pow(10, std::floor(std::log10(size)) + 1 - significant_);
  return std::max(significant_ > plenty ? 0 : last_digit,
                  decimals_ > plenty ? 0 : std::pow(10, -decimals_));
}

double Digits::relative_step() const {
  return significant_ < fewest ? 0 : std::pow(10, 1 - significant_);
}

void Digits::excuse(double gap, double size) const {
  if (!(gap > 0 && gap <= step(size))) return;
  throw Doubt(fmt::format("the replies are rounded, to {} digits or fewer, and cannot be judged. "
                          "Print every digit, as with %.17g in C or digits = NA in R's jsonlite",
                          significant_));
}

void Digits::excuse(const Finding& finding) const {
  excuse(std::abs(finding.observed - finding.expected), std::abs(finding.observed));
}

}  // namespace bayescheck::judging
