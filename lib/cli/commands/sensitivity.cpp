#include "sensitivity.hpp"

#include <bayescheck/core/detail/parallel.hpp>
#include <bayescheck/io/escape.hpp>

#include <algorithm>

namespace bayescheck::cli {
namespace {

// The likelihood of a posterior's draws would count twice.
void require_prior_draws(const table::Roles& roles, bool vouched_for) {
  for (const table::Column& column : roles.table.columns) {
    const std::string& name = column.name;
    const bool from_sampler = name.ends_with("__") || name == "lp" || name == "chain" ||
                              name == ".chain" || name == "walker";
    if (from_sampler && column.varies && !vouched_for) {
      refuse(roles.table.file,
             "has a sampler's column {}, so its draws may be from a posterior. Compare two "
             "posteriors with --posterior, or if they are from the prior, say --prior",
             excerpt(name));
    }
  }
  if (roles.loglik_terms.empty()) {
    refuse(roles.table.file,
           "has no column loglik; it has {}. --loglik names another, and --posterior needs none",
           short_list(roles.names(roles.coordinates)));
  }
}

Study read_study(std::array<table::Roles, 2>& tables, const SensitivityArguments& arguments) {
  auto& [a, b] = tables;
  for (const table::Roles& roles : tables) {
    if (!arguments.posterior) require_prior_draws(roles, arguments.prior);
  }
  b.match(a);
  if (arguments.paired && a.rows != b.rows) {
    throw InputError(
        fmt::format("--paired needs files of equal length, but {} has {} rows and {} has {}",
                    arguments.a, a.rows, arguments.b, b.rows));
  }
  const auto draws_of = [&](const table::Roles& roles) {
    return PriorDraws{{roles.points(), roles.weights()},
                      arguments.posterior ? Vector::Zero(roles.rows) : roles.loglik(),
                      roles.numbers(roles.quantities)};
  };
  Study study{{arguments.a, arguments.b}, {draws_of(a), draws_of(b)}, a.names(a.coordinates)};
  for (const std::string& name : a.names(a.quantities)) {
    if (std::ranges::count(study.names, name) > 0) {
      throw InputError(name + " is named twice; each coordinate is reported as a quantity already");
    }
    study.names.push_back(name);
  }
  return study;
}

Exit sensitivity(const SensitivityArguments& arguments) {
  if (arguments.prior && arguments.posterior) throw InputError("--prior excludes --posterior");
  if (arguments.all_distances && (arguments.posterior || arguments.shifts_only)) {
    throw InputError("--all-distances excludes --posterior and --shifts-only");
  }
  auto tables = arguments.read();
  Study study = read_study(tables, arguments);
  {
    Progress progress;
    study.result = prior_sensitivity(
        study.draws[0], study.draws[1],
        {.p = arguments.p,
         .paired = arguments.paired,
         .threads = available_cores(),
         .on_step = [&](const std::string& step) { progress.show("working on " + step); },
         .distances = arguments.with_distances(),
         .all_distances = arguments.all_distances});
  }
  return publish(study, tables, arguments);
}

const bool sensitivity_is_listed = enlist([] {
  return std::vector{command("sensitivity",
                             "How far the posterior moves when the prior is replaced",
                             "exact.csv truncated.csv --paired --quantity flux", sensitivity)};
});

}  // namespace
}  // namespace bayescheck::cli
