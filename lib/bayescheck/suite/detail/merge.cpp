#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/detail/results.hpp>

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
    refuse(a.name, "has {} {}, but {} has {}, so they are not of one run", what, left, b.name,
           right);
  };
  same("seed", a.run.seed, b.run.seed);
  same("the experiment seed", a.run.experiment_seed, b.run.experiment_seed);
  same("effort", name_of(a.run.effort), name_of(b.run.effort));
  same("version", a.run.version, b.run.version);
  same("the shard total", a.run.shard.total, b.run.shard.total);
  if (a.run.selected == b.run.selected) return;
  refuse("the shards are not of one run", "{} and {} select different claims", a.name, b.name);
}

std::map<std::uint64_t, ShardFile> read_shards(const std::vector<std::string>& files) {
  std::map<std::uint64_t, ShardFile> shards;
  for (const auto& path : files) {
    ShardFile file{path, read_result(path)};
    if (!shards.empty()) check_same_run(shards.begin()->second, file);
    const std::uint64_t index = file.run.shard.index;
    if (const auto [twin, is_new] = shards.try_emplace(index, std::move(file)); !is_new) {
      throw InputError(
          fmt::format("shard {} is repeated: in {} and in {}", index, twin->second.name, path));
    }
  }
  const std::uint64_t total = shards.begin()->second.run.shard.total;
  for (std::uint64_t index = 0; index < total; ++index) {
    if (shards.contains(index)) continue;
    throw InputError(fmt::format("shard {} is missing, of the run's 0 to {}", index, total - 1));
  }
  return shards;
}

}  // namespace

RunResult merge_results(const std::vector<std::string>& files) {
  auto shards = read_shards(files);
  std::map<std::string, ClaimResult> claims;
  for (auto& [index, file] : shards) {
    for (ClaimResult& claim : std::exchange(file.run.claims, {})) {
      const std::string id = claim.info.id;
      if (!claims.try_emplace(id, std::move(claim)).second) {
        refuse(file.name, "repeats the claim {}", id);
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
