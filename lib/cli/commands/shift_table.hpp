#pragma once

// What `sensitivity` says about the shifts in mean and sd.

#include <bayescheck/io/json/json.hpp>
#include <bayescheck/stability/sensitivity.hpp>

namespace bayescheck::cli {

class ShiftTable {
 public:
  /// Nothing is marked if the weights leave fewer effective draws than `fewest`.
  ShiftTable(const std::vector<std::string>& names, const Sensitivity& result, double fewest);

  [[nodiscard]] std::string headline() const;

  /// A longer table keeps only the rows that moved, or came nearest to it.
  [[nodiscard]] std::string text(std::size_t most_rows) const;
  [[nodiscard]] Json json() const;

  /// The indices of the names, from the one that moved most.
  [[nodiscard]] std::vector<std::size_t> ranking() const;

 private:
  struct Row {
    std::size_t quantity;
    bool is_mean;
    Shift shift;
    double sd;     // the mean of both posteriors'
    double reach;  // of the 95% interval
    bool moved;
  };
  [[nodiscard]] std::vector<Row> ranked() const;
  [[nodiscard]] std::string label(const Row& row) const;

  std::vector<std::string> names_;
  bool trusted_;
  std::vector<Row> rows_;
};

}  // namespace bayescheck::cli
