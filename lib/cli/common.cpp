#include "common.hpp"

#include <bayescheck/io/escape.hpp>
#include <bayescheck/suite/report/terminal.hpp>
#include <bayescheck/suite/result_file.hpp>

#include <fmt/format.h>

#include <charconv>
#include <iostream>
#include <random>
#include <unistd.h>

namespace bayescheck::cli {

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

table::Roles read_table(const std::string& file, const Columns& columns, table::Rows rows) {
  return {table::read(file, rows),
          {columns.columns, columns.quantities, columns.weight, columns.loglik}};
}

void protect_inputs(const std::optional<std::string>& output,
                    const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (output && std::filesystem::equivalent(*output, input, missing)) {
      throw InputError(*output + ": is an input, and would be overwritten");
    }
  }
}

Exit publish(const Page& page, const std::function<std::string()>& json, const std::string& text,
             const Outputs& outputs) {
  std::string written;
  if (outputs.junit) write_file(*outputs.junit, to_junit(page));
  if (outputs.report) {
    const auto path = std::filesystem::path(*outputs.report) / "index.html";
    write_file(path, to_html(page));
    written = "report: " + path.string() + "\n";
  }
  std::cout << (outputs.json ? json() : text + written);
  if (page.verdict == Verdict::inconclusive) return Exit::inconclusive;
  return page.verdict == Verdict::pass ? Exit::passed : Exit::failed;
}

Exit publish(const RunResult& run, const Outputs& outputs) {
  return publish(to_page(run), [&] { return to_json(run); }, summarize(run), outputs);
}

void Progress::show(const std::string& text) {
  if (std::chrono::steady_clock::now() - start_ < std::chrono::milliseconds(300) ||
      isatty(STDERR_FILENO) == 0) {
    return;
  }
  std::cerr << "\r\033[K" << excerpt(text, 70) << std::flush;
  shown_ = true;
}

Progress::~Progress() {
  if (shown_) std::cerr << "\r\033[K" << std::flush;
}

}  // namespace bayescheck::cli
