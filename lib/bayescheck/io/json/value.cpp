#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/json/value.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <utility>

namespace bayescheck {
namespace {

constexpr std::size_t most_bytes = 64 << 20;
constexpr std::size_t most_levels = JsonValue::most_levels;
constexpr std::size_t most_keys = JsonValue::most_keys;

std::string key_place(const std::string& key) {
  return fmt::format(", \"{}\"", excerpt(key, 60));
}

std::string item_place(const std::string& list, std::size_t number) {
  const std::string noun = list.ends_with('s') ? list.substr(0, list.size() - 1) : list + " item";
  return fmt::format(", {} {}", list.empty() ? "item" : excerpt(noun, 60), number);
}

// Builds the tree within the limits, and knows in which row a syntax error stands.
class Builder final : public Json::json_sax_t {
 public:
  explicit Builder(std::string file) : file_(std::move(file)) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    Level& level = levels_.back();
    level.key = name;
    if (level.value.contains(name)) fail("the key is repeated");
    if (level.value.size() == most_keys) {
      fail(fmt::format("is past the limit of {} keys", most_keys));
    }
    return true;
  }

  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string message = error.what();  // "[json.exception.…] parse error at line …"
    fail("is not valid JSON: " + excerpt(message.substr(message.find(' ') + 1), 240));
  }

  Json take() { return std::move(whole_); }

 private:
  struct Level {
    Json value;
    std::string key{};
  };

  bool open(Json empty) {
    if (levels_.size() == most_levels) {
      refuse(file_, "is nested past the limit of {} levels", most_levels);
    }
    levels_.push_back({std::move(empty)});
    return true;
  }

  bool close() {
    Json value = std::move(levels_.back().value);
    levels_.pop_back();
    return add(std::move(value));
  }

  bool add(Json value) {
    if (levels_.empty()) {
      whole_ = std::move(value);
    } else if (auto& [parent, key] = levels_.back(); parent.is_array()) {
      parent.push_back(std::move(value));
    } else {
      // An object copies its members whenever it grows, so it makes room for many at once.
      parent.get_ref<Json::object_t&>().reserve(std::bit_ceil(parent.size() + 8));
      parent[key] = std::move(value);
    }
    return true;
  }

  [[noreturn]] void fail(const std::string& message) const {
    std::string place = file_;
    std::string key;
    for (const Level& level : levels_) {
      if (level.value.is_array()) {
        place += item_place(key, level.value.size() + 1);
      } else if (!key.empty()) {
        place += key_place(key);
      }
      key = level.key;
    }
    throw InputError(place + (key.empty() ? "" : key_place(key)) + ": " + message);
  }

  std::string file_;
  std::vector<Level> levels_;
  Json whole_;
};

}  // namespace

JsonValue::JsonValue(const JsonValue& whole, const Json& part, std::string place)
    : value_(whole.value_, &part), place_(std::move(place)) {}

JsonValue::JsonValue(Json value, std::string place)
    : value_(std::make_shared<const Json>(std::move(value))), place_(std::move(place)) {}

JsonValue JsonValue::read(const std::filesystem::path& path) {
  return parse(read_file(path, most_bytes), path.string());
}

JsonValue JsonValue::parse(std::string_view text, const std::string& place) {
  Builder builder(place);
  Json::sax_parse(text, &builder);
  return {builder.take(), place};
}

void JsonValue::fail(std::string_view message) const {
  refuse(place_, "{}", message);
}

void JsonValue::demand(bool holds, std::string_view kind) const {
  if (!holds) {
    fail(fmt::format("must be {}, but is {}", kind, excerpt(value_->dump(-1, ' ', true), 60)));
  }
}

bool JsonValue::has(const std::string& key) const {
  demand(value_->is_object(), "an object");
  return value_->contains(key);
}

JsonValue JsonValue::operator[](const std::string& key) const {
  if (!has(key)) fail(fmt::format("lacks the key \"{}\"", key));
  return {*this, value_->at(key), place_ + key_place(key)};
}

std::vector<std::string> JsonValue::keys() const {
  demand(value_->is_object(), "an object");
  std::vector<std::string> names;
  for (const auto& item : value_->items()) names.push_back(item.key());
  return names;
}

std::vector<JsonValue> JsonValue::list(const std::string& key) const {
  const JsonValue whole = (*this)[key];
  whole.demand(whole.value_->is_array(), "a list");
  std::vector<JsonValue> items;
  for (const Json& item : *whole.value_) {
    items.push_back({*this, item, place_ + item_place(key, items.size() + 1)});
  }
  return items;
}

JsonValue JsonValue::unboxed(const std::string& key) const {
  const JsonValue whole = (*this)[key];
  return whole.value_->is_array() && whole.value_->size() == 1 ? list(key)[0] : whole;
}

double JsonValue::number() const {
  demand(value_->is_number(), "a number");
  return value_->get<double>();
}

std::uint64_t JsonValue::count() const {
  demand(value_->is_number_unsigned(), "a whole number, 0 or more");
  return value_->get<std::uint64_t>();
}

bool JsonValue::boolean() const {
  demand(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string JsonValue::text() const {
  demand(value_->is_string(), "a string");
  return value_->get<std::string>();
}

std::uint64_t JsonValue::format(std::uint64_t newest) const {
  const JsonValue format = (*this)["format"];
  if (format.count() < 1 || format.count() > newest) {
    format.fail(
        fmt::format("is {}, but this bayescheck reads formats 1 to {}", format.count(), newest));
  }
  return format.count();
}

}  // namespace bayescheck
