#pragma once

// A struct lists its fields once, as pointers to its members. Its JSON, its text and its
// command-line options all follow from that list.

#include <bayescheck/check/quantities.hpp>
#include <bayescheck/core/text.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace bayescheck::schema {

struct Field;
using Fields = std::vector<Field>;

struct Choice {
  std::uint8_t* index;
  std::span<const char* const> names;
};
struct Group {
  std::function<Fields()> fields;
};
struct List {
  std::size_t size;
  std::function<Field(std::size_t)> item;  ///< one past the last adds an item
};
using Value =
    std::variant<bool*, int*, Index*, std::uint32_t*, std::uint64_t*, double*,
                 std::optional<double>*, std::string*, std::optional<std::string>*,
                 std::vector<std::string>*, std::vector<bool>*, Vector*, Matrix*,
                 std::vector<Vector>*, std::vector<Matrix>*, Quantities*, Choice, Group, List>;

enum Trait : std::uint16_t {
  points = 1,      ///< one in each column here, and in each row of the JSON
  covariance = 2,  ///< symmetric and positive semidefinite
  gap = 4,         ///< null as a whole, for NaN throughout
  omissible = 8,   ///< JSON may leave it out, and does if it holds nothing or is a count of 0
  fresh = 16,      ///< it is made anew each time, so it is written but never read back or shown
  required = 32,   ///< a command line must give it
  holes = 64,      ///< any of its numbers may be null
  commas = 128,    ///< a command line separates its items by commas
  integers = 256,  ///< its numbers are whole, and are written with no point
};

struct Demand {
  std::string text{};  ///< what follows "must be"
  std::function<bool()> holds = [] { return true; };
};

struct Field {
  std::string name;
  Value value;
  /// A letter for each size, as in "mn" for m rows of n. Equal letters are equal sizes, in a
  /// request and its reply. Those that first appear in a group are the group's own.
  std::string shape{};
  int traits = 0;
  Demand demand{};
  std::string kind{}, help{}, heading{};  ///< for --help
};

/// On a command line "at_least" is --at-least. A word after the name stands for the value in
/// --help, and ends in … if the option takes several. A group is read from the JSON file that is
/// named.
Field option(const std::string& usage, Value value, std::string help, Demand demand = {},
             int traits = 0);

Fields operator+(Fields first, const Fields& second);

/// For a reader, with a line for each group. It is cut short where it is long.
std::vector<std::string> describe(const Fields& fields);

template <typename Number>
Demand between(const Number& x, double lowest, double highest) {
  return {"from " + to_text(lowest, 6) + " to " + to_text(highest, 6),
          [=, &x] { return x >= lowest && x <= highest; }};
}

template <typename Enum>
  requires(sizeof(Enum) == 1)
Choice choice(Enum& value, std::span<const char* const> names) {
  return {reinterpret_cast<std::uint8_t*>(&value), names};
}

template <typename Item>
Group group(Item& item, Fields (*fields)(Item&)) {
  return {[&item, fields] { return fields(item); }};
}

/// `describe` gives the fields of an item, or points to its one number.
template <typename Item, typename Describe>
List list(std::vector<Item>& items, Describe describe) {
  return {items.size(), [&items, describe](std::size_t i) -> Field {
            Item& item = i < items.size() ? items[i] : items.emplace_back();
            if constexpr (std::is_member_pointer_v<Describe>) {
              return {"", &(item.*describe)};
            } else {
              return {"", group(item, describe)};
            }
          }};
}

/// For std::visit on a Value.
template <typename... Handlers>
struct Overloads : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloads(Handlers...) -> Overloads<Handlers...>;

}  // namespace bayescheck::schema
