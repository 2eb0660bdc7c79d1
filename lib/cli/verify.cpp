#include "command.hpp"
#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/suite/detail/runner.hpp>

#include <iostream>
#include <unistd.h>

namespace bayescheck::cli {
namespace {

struct VerifyArguments : Arguments {
  RunOptions run{.jobs = available_cores()};
  bool list = false;

  Fields options() {
    return {option("PATTERN", &run.filter, "A GoogleTest filter, such as 'Pcn.*:Kalman.*'"),
            option("seed N|random", &run.seed, "The seed of all random streams (default: 1)"),
            option("experiment_seed N|random", &run.experiment_seed,
                   "Unpin the experiments, to measure their margins"),
            option("effort", choice(run.effort, names<Effort>),
                   "How many draws and cases to spend (default: standard)"),
            option("-j,--jobs N", &run.jobs, "How many claims run at once (default: one a core)",
                   between(run.jobs, 1, 1024)),
            option("timeout SECONDS", &run.timeout,
                   "For each claim, or 0 for no limit (default: 120, or 1200 if thorough)"),
            option("golden DIR", &run.golden, "Read the golden files from DIR"),
            outputs.report_option(),
            outputs.junit_option(),
            option("list", &list, "List the claims and run none")};
  }
};

// An installed program has its golden data beside it, wherever it was moved.
std::string own_golden_folder() {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const fs::path folder = fs::read_symlink("/proc/self/exe", unknown).parent_path();
  const fs::path beside = (folder / installed_golden).lexically_normal();
  const bool installed = fs::exists(beside, unknown) && !fs::exists(folder / "CMakeFiles", unknown);
  return installed ? beside.string() : source_golden;
}

Exit list_only(const VerifyArguments& arguments) {
  if (arguments.outputs.report || arguments.outputs.junit) {
    throw InputError("--list runs nothing, so it excludes --report and --junit");
  }
  std::vector<ClaimInfo> claims;
  for (const Claim& claim : select_claims(arguments.run.filter)) claims.push_back(claim.info);
  std::cout << (arguments.outputs.json ? to_json(claims) : list_claims(claims));
  return Exit::passed;
}

Exit verify(const VerifyArguments& arguments) {
  if (arguments.list) return list_only(arguments);
  RunOptions run = arguments.run;
  std::string settings = fmt::format("--seed {} --effort {}", run.seed, name_of(run.effort));
  if (run.experiment_seed != 1) {
    settings += fmt::format(" --experiment-seed {}", run.experiment_seed);
  }
  if (arguments.given.contains("timeout")) {
    settings += fmt::format(" --timeout {}", run.timeout);
  } else {
    run.timeout = run.effort == Effort::thorough ? 1200 : 120;
  }
  if (run.golden.empty()) {
    run.golden = own_golden_folder();
  } else {
    settings += " --golden " + quote_for_shell(run.golden);
  }
  run.replay = [&](const std::string& id) {
    return fmt::format("{} verify {} {}", quote_for_shell(arguments.program), id, settings);
  };
  run.on_result = [&](const ClaimResult& claim) {
    if (!arguments.outputs.json) {
      std::cout << describe_claim(claim) << std::flush;
    } else if (isatty(STDERR_FILENO) != 0 || claim.outcome == Outcome::fail) {
      std::cerr << describe_claim(claim);
    }
  };
  return publish(run_claims(run), arguments.outputs);
}

}  // namespace

Command verify_command() {
  return command("verify", "Run the claims", "--seed random --report build/report", verify);
}

}  // namespace bayescheck::cli
