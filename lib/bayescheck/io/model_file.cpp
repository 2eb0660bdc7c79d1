#include <bayescheck/io/json_file.hpp>
#include <bayescheck/io/model_file.hpp>

#include <algorithm>

namespace bayescheck {

ConstantModel read_model(const std::filesystem::path& path) {
  const JsonValue json = JsonValue::read(path);
  constexpr std::array known{"mean", "cov", "F", "Q", "H", "R", "name", "description", "comment"};
  for (const std::string& key : json.keys()) {
    if (std::ranges::count(known, key) == 0 && !key.starts_with('_')) {
      json[key].fail("is no part of a model, which has mean, cov, F, Q, H and R");
    }
  }
  const Index n = json["mean"].length();
  const Index m = json["R"].length();
  const bool one_flat_row = m == 1 && n > 1 && json["H"].length() == n;
  return {.mean = json["mean"].vector(n),
          .cov = json["cov"].covariance(n),
          .F = json["F"].matrix(n, n),
          .Q = json["Q"].covariance(n),
          .H = one_flat_row ? Matrix(json["H"].vector(n).transpose()) : json["H"].matrix(m, n),
          .R = json["R"].covariance(m)};
}

}  // namespace bayescheck
