#include <bayescheck/io/files.hpp>
#include <bayescheck/suite/detail/runner.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <fnmatch.h>
#include <set>
#include <sstream>
#include <tuple>
#include <utility>

namespace bayescheck {
namespace {

std::vector<Claim>& registered() {
  static std::vector<Claim> claims;
  return claims;
}

bool matches_any(const std::string& patterns, const std::string& id) {
  std::istringstream stream(patterns);
  for (std::string pattern; std::getline(stream, pattern, ':');) {
    if (fnmatch(pattern.c_str(), id.c_str(), 0) == 0) return true;
  }
  return false;
}

}  // namespace

Registration::Registration(const char* id, Kind kind, Declaration declaration, void (*body)(),
                           std::source_location location) {
  registered().push_back({{std::move(declaration), id, kind}, body, location});
}

std::vector<Claim> all_claims() {
  std::vector<Claim> claims = registered();
  if (claims.empty()) throw InputError("this suite has no claims");
  std::set<std::string> ids;
  for (const Claim& claim : claims) {
    if (!ids.insert(claim.info.id).second) {
      throw std::logic_error("two claims are named " + claim.info.id);
    }
  }
  std::ranges::sort(claims, {}, [](const Claim& claim) {
    return std::tuple(claim.info.topic(), claim.info.kind,
                      std::string_view(claim.location.file_name()), claim.location.line());
  });
  return claims;
}

std::vector<Claim> select_claims(const std::string& filter) {
  const std::size_t minus = filter.find('-');
  const std::string wanted = minus == 0 ? "*" : filter.substr(0, minus);
  const std::string unwanted = minus == std::string::npos ? "" : filter.substr(minus + 1);
  std::vector<Claim> claims = all_claims();
  std::erase_if(claims, [&](const Claim& claim) {
    return !matches_any(wanted, claim.info.id) || matches_any(unwanted, claim.info.id);
  });
  if (claims.empty()) {
    throw InputError(
        fmt::format("no claim matches \"{}\". A pattern covers the whole name, as in 'Pcn.*'; "
                    "--list shows the names",
                    filter));
  }
  return claims;
}

}  // namespace bayescheck
