#include <bayescheck/suite/cases.hpp>
#include <bayescheck/suite/context.hpp>

#include <algorithm>
#include <exception>
#include <stdexcept>

namespace bayescheck {

Given::Given(std::string description) : position_(running().givens.size()) {
  running().givens.push_back(std::move(description));
}

Given::~Given() {  // NOLINT(bugprone-exception-escape): the constructor found a running claim
  // An exception keeps its case, for whoever catches it.
  if (std::uncaught_exceptions() == 0) running().givens.resize(position_);
}

void Given::describe(std::string description) const {
  auto& givens = running().givens;
  givens.resize(position_);
  givens.push_back(std::move(description));
}

Each<GoldenRow> golden_rows(const std::string& file) {
  const Context& context = running();
  if (std::ranges::count(context.result.info.golden, file) == 0) {
    throw std::logic_error("the claim does not declare the golden file " + file);
  }
  return {"", context.golden.at(file)};
}

}  // namespace bayescheck
