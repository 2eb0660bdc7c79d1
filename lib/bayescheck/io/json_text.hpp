#pragma once

#include <bayescheck/core/types.hpp>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayescheck {

/// A JSON value as text, which takes no more memory than its output. A matrix is a list of rows.
/// NaN and infinity are null. A double always has a point or an exponent, so that a reader in
/// another language does not take it for an integer.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  // NOLINTBEGIN(google-explicit-constructor): each of these is a JSON value
  Json(double number);
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(const Vector& numbers);
  Json(const Matrix& numbers);
  Json(bool truth) : text_(truth ? "true" : "false") {}
  template <std::integral Integer>
  Json(Integer number) : text_(std::to_string(number)) {}
  template <typename Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json(not_a_number)) {}
  template <typename Item>
  Json(const std::vector<Item>& items)
      : Json(list(items, [](const Item& item) { return Json(item); })) {}
  // NOLINTEND(google-explicit-constructor)

  static Json object(const Members& members);

  template <typename Items, typename Encode>
  static Json list(const Items& items, const Encode& encode) {
    Json result;
    result.text_.push_back('[');
    for (const auto& item : items) result.append(Json(encode(item)).text_);
    result.text_.push_back(']');
    return result;
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string line() const { return text_ + "\n"; }

 private:
  Json() = default;
  void append(std::string_view item);

  std::string text_;
};

}  // namespace bayescheck
