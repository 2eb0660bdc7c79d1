#include "commands.hpp"
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/registry.hpp>
#include <bayescheck/suite/report/terminal.hpp>
#include <bayescheck/suite/result_file.hpp>
#include <bayescheck/suite/runner.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iostream>
#include <random>
#include <unistd.h>

namespace bayescheck::cli {
namespace {

std::uint64_t parse_seed(std::string_view text) {
  if (text == "random") return std::random_device()();
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seed);
  if (error != std::errc() || end != text.end()) {
    throw InputError(fmt::format(
        R"(--seed must be "random" or a whole number from 0 to 2^64 - 1, but is "{}")", text));
  }
  return seed;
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
        "{} verify {} --seed {} --effort {}{}{}", quote_for_shell(arguments.program), id, seed,
        arguments.effort,
        experiment_seed == 1 ? "" : fmt::format(" --experiment-seed {}", experiment_seed),
        arguments.golden ? " --golden " + quote_for_shell(*arguments.golden) : "");
  };
  const auto show_progress = [&](const ClaimResult& claim) {
    if (!arguments.outputs.json) {
      std::cout << describe_claim(claim) << std::flush;
    } else if (isatty(STDERR_FILENO) != 0 || claim.outcome == Outcome::fail) {
      std::cerr << describe_claim(claim);
    }
  };
  const RunResult run = run_claims({.filter = arguments.pattern,
                                    .seed = seed,
                                    .experiment_seed = experiment_seed,
                                    .effort = static_cast<Effort>(effort),
                                    .golden = arguments.golden.value_or(BAYESCHECK_GOLDEN),
                                    .replay = replay,
                                    .on_result = show_progress});
  return publish(run, arguments.outputs);
}

}  // namespace bayescheck::cli
