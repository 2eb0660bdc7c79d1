#pragma once

#include "../command.hpp"
#include <bayescheck/check/engine/engine.hpp>
#include <bayescheck/io/json/json.hpp>

namespace bayescheck::cli {

/// That of `--seconds` and `--timeout`. The tests' program puts a scripted one in its place.
inline double (*check_clock)() = steady_seconds;

struct CheckReport {
  std::string check;
  Judgement judgement;
  std::string preamble{};
  std::string replay{};  ///< the command that repeats the first finding
  std::string log{};     ///< the program's standard error
  Json more = Json::object();
  std::function<Json(Case)> request = [](const Case& /*which*/) { return Json(); };
};

Exit publish(const CheckReport& report, const JudgeOptions& options, const Outputs& outputs);

}  // namespace bayescheck::cli
