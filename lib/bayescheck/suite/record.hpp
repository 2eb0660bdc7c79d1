#pragma once

// What a run records. The terminal, JSON, JUnit and the report are all written from it.

#include <bayescheck/stats/rate.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bayescheck {

/// The probability that a whole run raises any false alarm on right code is at most this.
inline constexpr double false_alarm_budget = 1e-6;

enum class Kind : std::uint8_t { property, counterexample };

enum class Evidence : std::uint8_t {
  exact,        ///< a closed form or golden data; holds for every seed
  statistical,  ///< finite-sample tests; holds for every seed, up to the false-alarm budget
  experiment,   ///< no exact law is known; runs on a pinned seed
};

enum class Effort : std::uint8_t { quick, standard, thorough };
enum class Outcome : std::uint8_t { pass, fail, skip };
enum class Relation : std::uint8_t { close, at_most, at_least, below, above };
enum class Style : std::uint8_t { points, line, dashed, faint, bars };
enum class Scale : std::uint8_t { linear, log };

/// The spelling of each enumerator in files and on the command line, in their order.
template <typename Enum>
inline constexpr auto names = nullptr;
template <>
inline constexpr std::array names<Kind>{"property", "counterexample"};
template <>
inline constexpr std::array names<Evidence>{"exact", "statistical", "experiment"};
template <>
inline constexpr std::array names<Effort>{"quick", "standard", "thorough"};
template <>
inline constexpr std::array names<Outcome>{"pass", "fail", "skip"};
template <>
inline constexpr std::array names<Relation>{"=", "<=", ">=", "<", ">"};
template <>
inline constexpr std::array names<Style>{"points", "line", "dashed", "faint", "bars"};
template <>
inline constexpr std::array names<Scale>{"linear", "log"};
template <>
inline constexpr std::array names<Verdict>{"pass", "fail", "inconclusive"};

template <typename Enum>
std::string_view name_of(Enum value) {
  return names<Enum>.at(static_cast<std::size_t>(value));
}

/// What a claim declares before it runs.
struct Declaration {
  std::string statement;  ///< one sentence
  std::string source;
  Evidence evidence = Evidence::exact;
  std::vector<std::string> golden{};  ///< file names, without the folder
};

struct ClaimInfo : Declaration {
  std::string id;  ///< Topic.Name
  Kind kind = Kind::property;

  [[nodiscard]] std::string topic() const { return id.substr(0, id.find('.')); }
  [[nodiscard]] std::string name() const { return id.substr(id.find('.') + 1); }
};

/// The comparisons that a claim made under one label, represented by the worst of them.
struct Check {
  std::string label;
  Relation relation = Relation::close;
  double predicted = 0;
  double observed = 0;
  double tolerance = 0;
  /// The gap as a share of the tolerance, or the observed value as a share of its bound.
  /// The check fails beyond 1.
  double load = 0;
  bool passed = false;
  std::uint64_t cases = 1;
  std::uint64_t failed_cases = 0;
  std::string note{};
  std::string where{};     ///< the case or the golden row
  std::string location{};  ///< file:line
};

/// A result worth quoting.
struct Figure {
  std::string key;
  std::string label;
  double value = 0;
  int digits = 6;  ///< shown to a reader; files keep them all
};

struct Series {
  std::string label;
  Curve points;
  Style style = Style::points;
};

struct Axis {
  std::string label;
  Scale scale = Scale::log;
};

struct Plot {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

struct ClaimResult {
  ClaimInfo info;
  Outcome outcome = Outcome::skip;
  double seconds = 0;
  double false_alarm = 0;
  std::vector<Figure> figures{};
  std::vector<Check> checks{};
  std::vector<Plot> plots{};
  std::vector<std::string> failures{};
  std::string replay{};  ///< the command that runs this claim again, alone
};

struct Shard {
  std::uint64_t index = 0;
  std::uint64_t total = 1;
};

struct RunResult {
  std::string version{};
  std::uint64_t seed = 1;
  std::uint64_t experiment_seed = 1;
  Effort effort = Effort::standard;
  Shard shard{};
  std::vector<std::string> selected{};  ///< the claims of all shards together
  std::vector<ClaimResult> claims{};

  [[nodiscard]] std::size_t count(Outcome outcome) const;
  [[nodiscard]] double false_alarm() const;
  [[nodiscard]] double seconds() const;

  /// A whole run that skipped every claim is inconclusive. A shard with nothing to judge passes.
  [[nodiscard]] Verdict verdict() const;
};

}  // namespace bayescheck
