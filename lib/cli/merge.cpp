#include "command.hpp"
#include <bayescheck/suite/detail/results.hpp>

#include <iostream>

namespace bayescheck::cli {
namespace {

struct MergeArguments : Arguments {
  std::vector<std::string> results;

  Fields options() {
    return {input("RESULT", &results, "What `verify --json` printed, for each shard"),
            outputs.report_option(), outputs.junit_option()};
  }
};

Exit merge(const MergeArguments& arguments) {
  protect_inputs(arguments.results, arguments.outputs);
  const RunResult run = merge_results(arguments.results);
  if (!arguments.outputs.json) {
    for (const ClaimResult& claim : run.claims) std::cout << describe_claim(claim);
  }
  return publish(run, arguments.outputs);
}

}  // namespace

Command merge_command() {
  return command("merge", "Join the shards of a run, as split by GoogleTest's shard variables",
                 "shard-0.json shard-1.json --report build/report", merge);
}

}  // namespace bayescheck::cli
