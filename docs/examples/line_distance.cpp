// W_p on a line, for `bayescheck check distance -- ./line_distance`. It does not use the library.

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>

using nlohmann::json;

static std::vector<std::pair<double, double>> sorted_atoms(const json& side) {
  std::vector<std::pair<double, double>> atoms;
  for (const json& point : side["points"]) {
    atoms.emplace_back(point[0], side["weights"][atoms.size()]);
  }
  std::ranges::sort(atoms);
  return atoms;
}

static json answer(const json& request) {
  if (request["a"]["points"][0].size() > 1) return {{"unsupported", "it works on a line"}};
  auto a = sorted_atoms(request["a"]);
  auto b = sorted_atoms(request["b"]);
  const double p = request["p"];
  double cost = 0;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end();) {
    const double mass = std::min(i->second, j->second);
    cost += mass * std::pow(std::abs(i->first - j->first), p);
    if ((i->second -= mass) == 0) ++i;
    if ((j->second -= mass) == 0) ++j;
  }
  return {{"distance", std::pow(cost, 1 / p)}};
}

int main() {  // NOLINT(bugprone-exception-escape)
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << answer(json::parse(line)) << std::endl;
  }
}
