#include <bayescheck/io/json_text.hpp>

#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>

namespace bayescheck {

Json::Json(double number) {
  std::array<char, 32> digits{};
  text_.assign(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  if (!std::isfinite(number)) {
    text_ = std::string("null");
  } else if (text_.find_first_of(".e") == std::string::npos) {
    text_ += ".0";
  }
}

Json::Json(std::string_view text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json::Json(const Vector& numbers) : Json(list(numbers, [](double x) { return x; })) {}

Json::Json(const Matrix& numbers)
    : Json(list(numbers.rowwise(), [](const auto& row) { return Vector(row); })) {}

Json Json::object(const Members& members) {
  Json result;
  result.text_.push_back('{');
  for (const auto& [key, value] : members) {
    result.append(Json(key).text_);
    result.text_.append(":").append(value.text_);
  }
  result.text_.push_back('}');
  return result;
}

void Json::append(std::string_view item) {
  if (text_.size() > 1) text_.push_back(',');
  text_ += item;
}

}  // namespace bayescheck
