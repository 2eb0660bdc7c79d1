#include "common.hpp"
#include <bayescheck/core/parallel.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/registry.hpp>
#include <bayescheck/suite/report/terminal.hpp>
#include <bayescheck/suite/result_file.hpp>
#include <bayescheck/suite/runner.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <unistd.h>

namespace bayescheck::cli {
namespace {

// An installed program has its golden data beside it, wherever it was moved. A build has its
// checkout's.
std::filesystem::path own_golden_folder() {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const fs::path folder = fs::read_symlink("/proc/self/exe", unknown).parent_path();
  return fs::exists(folder / "CMakeFiles", unknown)
             ? BAYESCHECK_SOURCE_GOLDEN
             : (folder / BAYESCHECK_INSTALLED_GOLDEN).lexically_normal();
}

Exit list(const VerifyArguments& arguments) {
  std::vector<ClaimInfo> claims;
  for (const Claim& claim : select_claims(arguments.pattern)) claims.push_back(claim.info);
  std::cout << (arguments.outputs.json ? to_json(claims) : list_claims(claims));
  return Exit::passed;
}

}  // namespace

Exit verify(const VerifyArguments& arguments) {
  if (arguments.list) return list(arguments);
  const std::uint64_t seed = parse_seed(arguments.seed);
  const std::uint64_t experiment_seed = parse_seed(arguments.experiment_seed);
  const auto effort = std::ranges::find(names<Effort>, arguments.effort) - names<Effort>.begin();

  const auto replay = [&](const std::string& id) {
    return fmt::format(
        "{} verify {} --seed {} --effort {}{}{}{}", quote_for_shell(arguments.program), id, seed,
        arguments.effort,
        experiment_seed == 1 ? "" : fmt::format(" --experiment-seed {}", experiment_seed),
        arguments.timeout ? fmt::format(" --timeout {}", *arguments.timeout) : "",
        arguments.golden ? " --golden " + quote_for_shell(*arguments.golden) : "");
  };
  const auto show_progress = [&](const ClaimResult& claim) {
    if (!arguments.outputs.json) {
      std::cout << describe_claim(claim) << std::flush;
    } else if (isatty(STDERR_FILENO) != 0 || claim.outcome == Outcome::fail) {
      std::cerr << describe_claim(claim);
    }
  };
  const RunResult run = run_claims(
      {.filter = arguments.pattern,
       .seed = seed,
       .experiment_seed = experiment_seed,
       .effort = static_cast<Effort>(effort),
       .jobs = arguments.jobs.value_or(available_cores()),
       .timeout = arguments.timeout.value_or(arguments.effort == "thorough" ? 1200 : 120),
       .golden = arguments.golden ? std::filesystem::path(*arguments.golden) : own_golden_folder(),
       .replay = replay,
       .on_result = show_progress});
  return publish(run, arguments.outputs);
}

}  // namespace bayescheck::cli
