#pragma once

#include <bayescheck/suite/record.hpp>

#include <source_location>

namespace bayescheck {

struct Claim {
  ClaimInfo info;
  void (*body)();
  std::source_location location;
};

/// Adds a claim to the suite while the program starts. PROPERTY and COUNTEREXAMPLE write one.
struct Registration {
  Registration(const char* id, Kind kind, Declaration declaration, void (*body)(),
               std::source_location location = std::source_location::current());
};

/// The whole suite: by topic, properties before counterexamples, and then as written.
std::vector<Claim> all_claims();

/// The claims that a GoogleTest filter selects, such as "Pcn.*:Kalman.*-*.InvariantInLaw".
/// A filter that selects none is an InputError.
std::vector<Claim> select_claims(const std::string& filter);

}  // namespace bayescheck
