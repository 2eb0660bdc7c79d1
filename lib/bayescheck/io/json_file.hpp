#pragma once

#include <bayescheck/core/types.hpp>
#include <bayescheck/io/files.hpp>

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace bayescheck {

using JsonTree = nlohmann::ordered_json;

/// A value in a JSON file that knows its place. Whatever is missing or of the wrong type throws an
/// InputError such as `rates.json, row 3, "h": must be a number, but is "abc"`.
class JsonValue {
 public:
  /// Refuses a repeated key, and more than 64 MiB, 32 levels of nesting or 1,000 keys in an object.
  static JsonValue read(const std::filesystem::path& path);
  static JsonValue parse(const std::string& text, const std::string& place);

  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void fail(std::string_view message) const;

  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] JsonValue operator[](const std::string& key) const;
  [[nodiscard]] std::vector<std::string> keys() const;

  /// The items of the list under `key`. Those of "rows" are called row 1, row 2, and so on.
  [[nodiscard]] std::vector<JsonValue> list(const std::string& key) const;

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;

  /// The numbers of nested lists of this shape, in the order written, with NaN for null. A plain
  /// number may stand for a list of one.
  [[nodiscard]] Vector tensor(const std::vector<Index>& shape) const;

  /// The number of items in a list that is not empty, or 1 for anything else.
  [[nodiscard]] Index length() const;

  /// These refuse null. A matrix is a list of rows.
  [[nodiscard]] Vector vector(Index size) const;
  [[nodiscard]] Matrix matrix(Index rows, Index columns) const;
  [[nodiscard]] Matrix matrix() const;
  [[nodiscard]] Matrix covariance(Index size) const;

  /// Fails unless the key "format" holds a version from 1 to `newest`.
  void check_format(std::uint64_t newest) const;

 private:
  JsonValue(std::shared_ptr<const JsonTree> value, std::string place);
  void demand(bool holds, std::string_view kind) const;

  std::shared_ptr<const JsonTree> value_;
  std::string place_;
};

}  // namespace bayescheck
