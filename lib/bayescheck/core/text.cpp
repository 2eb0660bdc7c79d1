#include <bayescheck/core/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace bayescheck {
namespace {

std::string with_plain_exponent(const std::string& number) {
  const auto e = number.find('e');
  if (e == std::string::npos) return number;
  return number.substr(0, e + 1) + std::to_string(std::stoi(number.substr(e + 1)));
}

template <typename Item, typename Range>
std::string list(const Range& items) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + to_text(Item(item));
  return fmt::format("[{}]", text);
}

}  // namespace

std::string to_text(double x) {
  return std::isnan(x) ? "NaN" : with_plain_exponent(fmt::format("{}", x));
}

std::string to_text(double x, int digits) {
  return std::isnan(x) ? "NaN" : with_plain_exponent(fmt::format("{:.{}g}", x, digits));
}

std::string to_text(const Vector& x) {
  return list<double>(x);
}

std::string to_text(const Matrix& x) {
  return list<Vector>(x.rowwise());
}

}  // namespace bayescheck
