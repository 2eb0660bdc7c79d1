#include <bayescheck/suite/record.hpp>

#include <algorithm>

namespace bayescheck {
namespace {

double total(const std::vector<ClaimResult>& claims, double ClaimResult::* member) {
  double sum = 0;
  for (const ClaimResult& claim : claims) sum += claim.*member;
  return sum;
}

}  // namespace

std::size_t RunResult::count(Outcome outcome) const {
  return std::ranges::count(claims, outcome, &ClaimResult::outcome);
}

double RunResult::false_alarm() const {
  return total(claims, &ClaimResult::false_alarm);
}

double RunResult::seconds() const {
  return total(claims, &ClaimResult::seconds);
}

Verdict RunResult::verdict() const {
  if (count(Outcome::fail) > 0) return Verdict::fail;
  return count(Outcome::pass) > 0 || shard.total > 1 ? Verdict::pass : Verdict::inconclusive;
}

}  // namespace bayescheck
