#pragma once

#include "tables.hpp"
#include <bayescheck/stability/sensitivity.hpp>

namespace bayescheck::cli {

struct SensitivityArguments : TwoTables {
  bool paired = false, posterior = false, prior = false, shifts_only = false, all_distances = false;

  [[nodiscard]] bool with_distances() const { return !posterior && !shifts_only; }

  Fields options() {
    return inputs("Draws from one prior, with a column loglik", "Draws from the other") +
           distance_options() +
           Fields{
               option("quantity COLUMN", &table.quantities,
                      "A prediction, which is not a coordinate; may be repeated"),
               option("paired", &paired, "Row i of both files has the same latent draw"),
               option(
                   "posterior", &posterior,
                   "Both are draws from posteriors, as from two MCMC runs: give the shifts alone"),
               option("prior", &prior, "Both are from priors, though a sampler made them"),
               option("shifts_only", &shifts_only, "Leave out the distances"),
               option("all_distances", &all_distances,
                      "Give them even where they cannot lead to a ratio"),
               outputs.report_option()};
  }
};

struct Study {
  std::array<std::string, 2> files;
  std::array<PriorDraws, 2> draws;
  std::vector<std::string> names;  // the coordinates, and then the quantities
  Sensitivity result{};
};

Exit publish(const Study& study, const std::array<table::Roles, 2>& tables,
             const SensitivityArguments& arguments);

}  // namespace bayescheck::cli
