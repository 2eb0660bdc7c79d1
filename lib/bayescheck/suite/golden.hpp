#pragma once

// Golden files, described in docs/suite.md.

#include <bayescheck/suite/tolerance.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bayescheck {

struct GoldenCell {
  std::string name;
  double value;
  std::optional<Tolerance> tolerance{};  ///< answers have one; inputs and parameters do not
  bool used = false;
};

/// One row, with the file's parameters. Copies share the record of which cells were used.
class GoldenRow {
 public:
  using Cells = std::shared_ptr<std::vector<GoldenCell>>;

  GoldenRow(std::string place, Cells cells, Cells parameters);  ///< for `golden_rows`

  /// An input of this row, or a parameter of its file. Throws std::runtime_error if there is none.
  double operator[](const std::string& name) const;

  /// An answer with its tolerance, for `expect_golden`. Throws likewise.
  [[nodiscard]] const GoldenCell& answer(const std::string& name) const;

  [[nodiscard]] bool has(const std::string& name) const;  ///< this column

  /// The file, the row and its inputs.
  [[nodiscard]] std::string describe() const;

  /// The cells of this row and the parameters that nothing has used.
  [[nodiscard]] std::vector<std::string> unused() const;

 private:
  [[nodiscard]] GoldenCell& use(const std::string& name, bool is_answer) const;

  std::string place_;
  Cells cells_;
  Cells parameters_;
};

/// Its description.
inline std::string to_text(const GoldenRow& row) {
  return row.describe();
}

}  // namespace bayescheck
