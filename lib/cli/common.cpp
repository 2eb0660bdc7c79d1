#include "common.hpp"

#include <bayescheck/io/escape.hpp>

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

std::array<table::Roles, 2> read_tables(const std::string& a, const std::string& b,
                                        const table::Options& options, const Outputs& outputs) {
  if (a == "-" && b == "-") throw InputError("only one of the two tables can be standard input");
  protect_inputs({a, b}, outputs);
  return {{{table::read(a, options), options}, {table::read(b, options), options}}};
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
