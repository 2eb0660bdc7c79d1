#include "commands.hpp"
#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/report/html.hpp>
#include <bayescheck/suite/report/junit.hpp>
#include <bayescheck/suite/report/terminal.hpp>
#include <bayescheck/suite/result_file.hpp>

#include <iostream>

namespace bayescheck::cli {

Exit publish(const RunResult& run, const Outputs& outputs) {
  std::string written;
  if (outputs.junit) write_file(*outputs.junit, to_junit(run));
  if (outputs.report) {
    const auto page = std::filesystem::path(*outputs.report) / "index.html";
    write_file(page, to_html(run));
    written = "\nreport: " + page.string();
  }
  std::cout << (outputs.json ? to_json(run) : written + summarize(run));
  if (run.verdict() == Verdict::inconclusive) return Exit::inconclusive;
  return run.verdict() == Verdict::pass ? Exit::passed : Exit::failed;
}

}  // namespace bayescheck::cli
