#pragma once

#include <bayescheck/suite/record.hpp>

namespace bayescheck {

/// Collects checks, and keeps the worst case of each label.
class Ledger {
 public:
  void add(const Check& check);
  void add(const Ledger& other);

  [[nodiscard]] const std::vector<Check>& checks() const { return checks_; }
  [[nodiscard]] bool passed() const;

 private:
  std::vector<Check> checks_;
};

/// A failed check in words: where it stands, both values, the tolerance and the case.
std::string explain_failure(const Check& check);

}  // namespace bayescheck
