#include "common.hpp"
#include <bayescheck/suite/merge.hpp>
#include <bayescheck/suite/report/terminal.hpp>

#include <iostream>

namespace bayescheck::cli {

Exit merge(const MergeArguments& arguments) {
  protect_inputs(arguments.results, arguments.outputs);
  const RunResult run = merge_results({arguments.results.begin(), arguments.results.end()});
  if (!arguments.outputs.json) {
    for (const ClaimResult& claim : run.claims) std::cout << describe_claim(claim);
  }
  return publish(run, arguments.outputs);
}

}  // namespace bayescheck::cli
