#pragma once

// A failing problem with the settings that showed it, described in docs/protocol.md.

#include <bayescheck/check/judges.hpp>
#include <bayescheck/io/json_text.hpp>

#include <filesystem>

namespace bayescheck {

struct CheckSettings {
  std::string check;  ///< sampler, filter, extended, ensemble or distance
  JudgeOptions options{};
  SamplerDemands demands{};
  bool square_root = false;
};

Json encode_case(const CheckSettings& settings, const Case& which);

/// The settings that replay a case file. A file with a bare request keeps the given ones.
CheckSettings read_case(const std::filesystem::path& path, CheckSettings given);

}  // namespace bayescheck
