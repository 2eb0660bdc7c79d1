#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/merge.hpp>
#include <bayescheck/suite/result_file.hpp>

#include <fmt/format.h>

#include <map>
#include <utility>

namespace bayescheck {
namespace {

struct ShardFile {
  std::string name;
  RunResult run;
};

void check_same_run(const ShardFile& a, const ShardFile& b) {
  const auto same = [&](std::string_view what, const auto& left, const auto& right) {
    if (left == right) return;
    throw InputError(fmt::format("the shards are not of one run: {} has {} {}, and {} has {}",
                                 a.name, what, left, b.name, right));
  };
  same("seed", a.run.seed, b.run.seed);
  same("the experiment seed", a.run.experiment_seed, b.run.experiment_seed);
  same("effort", name_of(a.run.effort), name_of(b.run.effort));
  same("version", a.run.version, b.run.version);
  same("the shard total", a.run.shard.total, b.run.shard.total);
  if (a.run.selected != b.run.selected) {
    throw InputError(fmt::format("the shards are not of one run: {} and {} select different claims",
                                 a.name, b.name));
  }
}

std::map<std::uint64_t, ShardFile> read_shards(const std::vector<std::filesystem::path>& files) {
  std::map<std::uint64_t, ShardFile> shards;
  for (const auto& path : files) {
    ShardFile file{path.string(), read_result(path)};
    if (!shards.empty()) check_same_run(shards.begin()->second, file);
    const std::uint64_t index = file.run.shard.index;
    if (const auto [twin, is_new] = shards.try_emplace(index, std::move(file)); !is_new) {
      throw InputError(fmt::format("shard {} is repeated: in {} and in {}", index,
                                   twin->second.name, path.string()));
    }
  }
  const std::uint64_t total = shards.empty() ? 1 : shards.begin()->second.run.shard.total;
  for (std::uint64_t index = 0; index < total; ++index) {
    if (shards.contains(index)) continue;
    throw InputError(
        fmt::format("shard {} is missing: the run has shards 0 to {}, and {} of them are here",
                    index, total - 1, shards.size()));
  }
  return shards;
}

}  // namespace

RunResult merge_results(const std::vector<std::filesystem::path>& files) {
  auto shards = read_shards(files);
  std::map<std::string, ClaimResult> claims;
  for (auto& [index, file] : shards) {
    for (ClaimResult& claim : std::exchange(file.run.claims, {})) {
      const std::string id = claim.info.id;
      if (!claims.try_emplace(id, std::move(claim)).second) {
        throw InputError(fmt::format("{}: repeats the claim {}", file.name, id));
      }
    }
  }
  RunResult merged = std::move(shards.at(0).run);
  merged.shard = {};
  for (const std::string& id : merged.selected) {
    auto claim = claims.extract(id);
    if (!claim) throw InputError(fmt::format("the run selected {}, but no shard holds it", id));
    merged.claims.push_back(std::move(claim.mapped()));
  }
  if (!claims.empty()) {
    throw InputError(
        fmt::format("a shard holds {}, which the run did not select", claims.begin()->first));
  }
  return merged;
}

}  // namespace bayescheck
