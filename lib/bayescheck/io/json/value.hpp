#pragma once

#include <bayescheck/check/engine/schema.hpp>
#include <bayescheck/io/files.hpp>

#include <nlohmann/json_fwd.hpp>

#include <map>

namespace bayescheck {

using Json = nlohmann::ordered_json;

/// A value in a JSON file that knows its place. Whatever is missing or of the wrong type throws an
/// InputError such as `rates.json, row 3, "h": must be a number, but is "abc"`.
class JsonValue {
 public:
  static constexpr std::size_t most_levels = 32;
  static constexpr std::size_t most_keys = 1000;  ///< in an object

  /// Refuses a repeated key, more than 64 MiB, and what is past those limits.
  static JsonValue read(const std::filesystem::path& path);
  static JsonValue parse(std::string_view text, const std::string& place);
  JsonValue(Json value, std::string place);

  [[nodiscard]] const Json& tree() const { return *value_; }
  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void fail(std::string_view message) const;
  void demand(bool holds, std::string_view kind) const;

  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] JsonValue operator[](const std::string& key) const;
  [[nodiscard]] std::vector<std::string> keys() const;

  /// The items of the list under `key`. Those of "rows" are called row 1, row 2, and so on.
  [[nodiscard]] std::vector<JsonValue> list(const std::string& key) const;

  /// The value under `key`, or its only item: R's jsonlite writes any value as a list of one.
  [[nodiscard]] JsonValue unboxed(const std::string& key) const;

  [[nodiscard]] double number() const;
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;

  /// The key "format", which must hold a version from 1 to `newest`.
  std::uint64_t format(std::uint64_t newest) const;

 private:
  JsonValue(const JsonValue& whole, const Json& part, std::string place);

  std::shared_ptr<const Json> value_;
  std::string place_;
};

/// How to fill in fields from a JSON object. A plain value may stand for a list of one.
struct Reading {
  std::map<char, Index> sizes{};  ///< by the letters of the shapes; the JSON decides any others
  bool finite = true;             ///< if not, null is read as NaN
  bool closed = false;            ///< a key that is no field is refused
  bool remarks = false;  ///< but for name, description, comment, and any that begins with _
};
void decode(const JsonValue& json, const schema::Fields& fields, Reading reading = {});

/// The size that each letter stands for in these fields.
std::map<char, Index> sizes_of(const schema::Fields& fields);

}  // namespace bayescheck
