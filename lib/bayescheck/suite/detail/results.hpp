#pragma once

// What a run records. The terminal, JSON, JUnit and the report are all written from it.

#include <bayescheck/report/page.hpp>
#include <bayescheck/suite/declaration.hpp>

#include <filesystem>

namespace bayescheck {

template <>
inline constexpr std::array names<Kind>{"property", "counterexample"};
template <>
inline constexpr std::array names<Evidence>{"exact", "statistical", "experiment"};
template <>
inline constexpr std::array names<Effort>{"quick", "standard", "thorough"};

struct ClaimInfo : Declaration {
  std::string id;  ///< Topic.Name
  Kind kind = Kind::property;

  [[nodiscard]] std::string topic() const { return id.substr(0, id.find('.')); }
  [[nodiscard]] std::string name() const { return id.substr(id.find('.') + 1); }
};

/// The generated cases of a claim's loops.
struct CaseCounts {
  std::uint64_t counted = 0;    ///< random ones that assert something
  std::uint64_t discarded = 0;  ///< random ones that miss a hypothesis
  std::uint64_t searched = 0;

  CaseCounts& operator+=(const CaseCounts& more);
};

struct ClaimResult {
  ClaimInfo info;
  Outcome outcome = Outcome::skip;
  double seconds = 0;
  double false_alarm = 0;
  CaseCounts cases{};
  std::vector<std::string> counterexamples{};  ///< that a search found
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

  /// A whole run that skipped every claim is inconclusive. A shard with nothing to judge passes.
  [[nodiscard]] Verdict verdict() const;
};

/// The JSON of a run, described in docs/verify.md.
std::string to_json(RunResult run);
std::string to_json(std::vector<ClaimInfo> claims);
RunResult read_result(const std::filesystem::path& path);

/// One claim, as a worker hands it back.
std::string to_json(ClaimResult claim);
ClaimResult parse_claim_result(const std::string& text);

/// One run from the result files of its shards. A missing or repeated shard or claim is an
/// InputError, and so are shards of different runs.
RunResult merge_results(const std::vector<std::string>& files);

/// For the terminal: a claim's verdict, the closing lines of a run, and claims that have not run.
std::string describe_claim(const ClaimResult& claim);
std::string summarize(const RunResult& run);
std::string list_claims(const std::vector<ClaimInfo>& claims);

/// This program's outline. It is empty if a claim is another suite's, as `merge` may be given.
Outline outline_for(const std::vector<std::string>& ids);

Page to_page(const RunResult& run, const std::string& suite);

}  // namespace bayescheck
