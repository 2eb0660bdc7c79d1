// The files that a command writes beside its text. None is green unless the command exits with 0.

#include "command.hpp"
#include <bayescheck/suite/detail/results.hpp>

#include <iostream>

namespace bayescheck::cli {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> report_page(const Outputs& outputs) {
  return outputs.report ? std::optional(fs::path(*outputs.report) / "index.html") : std::nullopt;
}

}  // namespace

Field Outputs::report_option() {
  return option("report DIR", &report, "Write the report to DIR/index.html");
}

Field Outputs::junit_option() {
  return option("junit FILE", &junit, "Write JUnit XML");
}

void protect_inputs(const std::vector<std::string>& inputs, const Outputs& outputs) {
  for (const std::string& input : inputs) {
    for (const std::string& file : matching_files(input)) {
      for (const auto& output : {outputs.junit, outputs.file, report_page(outputs)}) {
        std::error_code missing;
        if (output && fs::equivalent(*output, file == "-" ? "/dev/stdin" : file, missing)) {
          refuse(*output, "is an input, and would be overwritten");
        }
      }
    }
  }
}

void withdraw_verdicts(const Outputs& outputs, const std::string& why) noexcept {
  const Page page{suite_name, Verdict::fail, "no verdict", why, {}};
  for (const auto& [path, mark, render] :
       {std::tuple(outputs.junit, std::string("<testsuite"), &to_junit),
        {report_page(outputs), "<title>" + std::string(suite_name), &to_html}}) {
    try {
      // After a slip on the command line, the name may be that of the user's data.
      if (path && path != "-" && fs::is_regular_file(*path) && !is_stream(*path) &&
          InputFile(*path, SIZE_MAX).peek(500).find(mark) != std::string_view::npos) {
        write_file(*path, render(page));
      }
    } catch (const std::exception& error) {
      std::cerr << suite_name << ": an old verdict still stands: " << error.what() << '\n';
    }
  }
}

Exit publish(const Page& page, const Writer& json, std::string text, const Outputs& outputs,
             const Writer& file) {
  const auto print = [&] { outputs.json ? json(std::cout) : void(std::cout << text); };
  try {
    if (outputs.file && file) write_file(*outputs.file, file);
    if (const auto path = report_page(outputs)) {
      write_file(*path, to_html(page));
      text += "report: " + *path + "\n";
    }
    if (outputs.junit) write_file(*outputs.junit, to_junit(page));
  } catch (const InputError&) {
    print();
    throw;
  }
  print();
  if (page.verdict == Verdict::inconclusive) return Exit::inconclusive;
  return page.verdict == Verdict::pass ? Exit::passed : Exit::failed;
}

Exit publish(const RunResult& run, const Outputs& outputs) {
  return publish(
      to_page(run, suite_name), [&](std::ostream& out) { out << to_json(run); }, summarize(run),
      outputs);
}

}  // namespace bayescheck::cli
