#include "commands.hpp"
#include <bayescheck/core/dense.hpp>

#include <CLI/CLI.hpp>

#include <iostream>
#include <memory>

namespace bayescheck::cli {
namespace {

// An unset shell variable must not turn into the current folder.
const CLI::Validator not_empty(
    [](const std::string& text) { return text.empty() ? "must not be empty" : ""; }, "");

// Unlike CLI::Range, it refuses NaN.
CLI::Validator between(double lowest, double highest, const std::string& demand) {
  return {[=](const std::string& text) {
            const double value = std::strtod(text.c_str(), nullptr);
            return value >= lowest && value <= highest ? ""
                                                       : "must be " + demand + ", but is " + text;
          },
          ""};
}

// One command, whose arguments live as long as the parser.
template <typename Arguments>
class Command {
 public:
  Command(CLI::App& parent, const std::string& name, const std::string& help,
          const std::string& example, Exit (*action)(const Arguments&),
          std::function<Exit()>& chosen)
      : app(*parent.add_subcommand(name, help)) {
    app.footer("Example:\n  bayescheck " + example);
    app.callback(
        [action, arguments = arguments_, &chosen] { chosen = [=] { return action(*arguments); }; });
    flag("--json", arguments_->outputs.json, "Print one JSON object and nothing else");
  }

  Arguments* operator->() { return arguments_.get(); }

  CLI::Option* flag(const std::string& name, bool& value, const std::string& help) {
    return app.add_flag(name, value, help);
  }

  template <typename Value>
  CLI::Option* option(const std::string& name, Value& value, const std::string& kind,
                      const std::string& help) {
    return app.add_option(name, value, help)->type_name(kind)->check(not_empty);
  }

  void input(const std::string& name, std::string& path, const std::string& help) {
    option(name, path, "", help)->required();
  }
  void report() {
    option("--report", arguments_->outputs.report, "DIR", "Write the report to DIR/index.html");
  }
  void junit() { option("--junit", arguments_->outputs.junit, "FILE", "Write JUnit XML"); }
  void table() {
    table::Options& table = arguments_->table;
    option("--columns", table.columns, "X,Y", "The columns to use, by name or by number from 1")
        ->allow_extra_args(false);
    for (CLI::Option* doubt :
         {option("--first-row", table.first_row, "", "What a first row of numbers is")
              ->check(CLI::IsMember({"header", "data"})),
          option("--hash", table.hash, "", "What a line that starts with # is")
              ->check(CLI::IsMember({"comment", "text"})),
          option("--delimiter", table.delimiter, "CHAR", "A comma, semicolon, bar, space or tab")
              ->check(CLI::IsMember({",", ";", "|", " ", "\t"}).description("")),
          flag("--decimal-comma", table.decimal_comma, "1,234 is one number, and less than 2"),
          flag("--wide", table.wide, "Far more columns than rows are meant")}) {
      doubt->group("Where a table leaves doubt");
    }
  }
  void weight() {
    option("--weight", arguments_->table.weight, "COLUMN",
           "The column of weights, if it is not called weight");
  }
  void loglik() {
    option("--loglik", arguments_->table.loglik, "COLUMN",
           "The column of log-likelihoods, if it is not called loglik");
  }
  void order() {
    option("-p", arguments_->p, "P", "The order of the distance (default: 2)")
        ->check(between(1, 1e6, "from 1 to 1e6"));
  }

  CLI::App& app;

 private:
  std::shared_ptr<Arguments> arguments_ = std::make_shared<Arguments>();
};

class Parser {
 public:
  explicit Parser(std::vector<std::string> words)
      : program_(words.at(0)), words_(words.begin() + 1, words.end()) {
    // What follows -- belongs to the checked program, whatever it looks like.
    if (const auto mark = std::ranges::find(words_, "--");
        mark != words_.end() && words_[0] == "check" && words_[1] != "draws") {
      checked_command_.assign(mark + 1, words_.end());
      words_.erase(mark, words_.end());
    }
    // A GoogleTest filter may start with its minus sign.
    for (std::string& word : words_) {
      if (words_[0] == "verify" && word.size() > 2 && word[0] == '-' &&
          (word[1] == '*' || std::isupper(word[1]) != 0)) {
        word.insert(0, 1, '*');
      }
    }
    app_.set_version_flag("--version", "bayescheck " BAYESCHECK_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Exit codes: 0 passed, 1 failed, 2 bad usage or input, 3 "
                "inconclusive.\n\nExample:\n  bayescheck verify --report build/report");
    add_verify();
    add_merge();
    add_checks();
    add_distance();
    add_sensitivity();
    add_rate();
    add_filter();
  }

  // Even a line that does not parse has these.
  [[nodiscard]] Outputs verdict_files() const {
    Outputs outputs;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (const auto& [name, path] :
           {std::pair<std::string, std::optional<std::string>*>("--junit", &outputs.junit),
            {"--report", &outputs.report}}) {
        if (words_[i] == name && i + 1 < words_.size() && !words_[i + 1].empty()) {
          *path = words_[i + 1];
        }
        if (words_[i].starts_with(name + "=")) *path = words_[i].substr(name.size() + 1);
      }
    }
    return outputs;
  }

  Exit run() {
    try {
      app_.parse(std::vector(words_.rbegin(), words_.rend()));
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return Exit::passed;
    } catch (const CLI::ExtrasError& error) {
      throw InputError(std::string(error.what()) +
                       "\nSeveral files on one side go in a quoted pattern, such as 'chain-*.csv'. "
                       "--help says more");
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + "\n--help says more");
    }
    if (!chosen_) throw InputError("name a command\n\n" + app_.help());
    withdraw_verdicts(verdict_files(), "The run has not finished.");
    return chosen_();
  }

 private:
  void add_verify() {
    Command c(app_, "verify", "Run the claims",
              "verify 'Darcy.*' --seed random --report build/report", verify, chosen_);
    c->program = program_;
    c.option("PATTERN", c->pattern, "", "A GoogleTest filter, such as 'Pcn.*:Kalman.*'");
    c.option("--seed", c->seed, "N|random", "The seed of all random streams (default: 1)");
    c.option("--experiment-seed", c->experiment_seed, "N|random",
             "Unpin the experiments, to measure their margins");
    c.option("--effort", c->effort, "", "How many draws and cases to spend (default: standard)")
        ->check(CLI::IsMember({"quick", "standard", "thorough"}));
    c.option("-j,--jobs", c->jobs, "N", "How many claims run at once (default: one for each core)")
        ->check(between(1, 1024, "from 1 to 1024"));
    c.option("--timeout", c->timeout, "SECONDS",
             "The time for each claim, or 0 for no limit (default: 120, or 1200 if thorough)")
        ->check(between(0, 1e9, "a whole number from 0 to 1e9"));
    c.option("--golden", c->golden, "DIR", "Read the golden files from DIR");
    c.report();
    c.junit();
    c.flag("--list", c->list, "List the claims and run none")
        ->excludes("--report")
        ->excludes("--junit");
  }

  void add_merge() {
    Command c(app_, "merge",
              "Join the shards of a run that GTEST_TOTAL_SHARDS and GTEST_SHARD_INDEX split",
              "merge shard-0.json shard-1.json --report build/report", merge, chosen_);
    c.option("RESULT", c->results, "FILE", "What `verify --json` printed, for each shard")
        ->required();
    c.report();
    c.junit();
  }

  Command<CheckArguments> add_check(CLI::App& parent, const std::string& name,
                                    const std::string& help, const std::string& example) {
    Command c(parent, name, help, "check " + name + " " + example,
              name == "draws" ? check_draws : check_program, chosen_);
    c->program = program_;
    c->check = name;
    c->command = checked_command_;
    c.option("--seed", c->seed, "N|random", "The seed of the problems and the tests (default: 1)");
    c.option("--alpha", c->alpha, "A", "The probability that right code fails (default: 1e-6)")
        ->check(between(1e-100, 0.5, "from 1e-100 to 0.5"));
    c.option("--draws", c->draws, "N",
             "The most draws to spend (default: 1.5e6, or all rows of a file)")
        ->check(between(100, 1e9, "from 100 to 1e9"));
    c.report();
    c.junit();
    if (name == "draws") return c;
    c.option("--tolerance", c->tolerance, "T",
             "The relative error allowed (default: 1e-6; 1e-3 suits float32)")
        ->check(between(1e-15, 0.5, "from 1e-15 to 0.5"));
    c.flag("--strict", c->strict, "Fail on digits lost in an ill-conditioned problem too");
    c.option("--timeout", c->timeout, "SECONDS", "The time for each request (default: 60)")
        ->check(between(1e-3, 1e9, "positive"));
    c.option("--replay", c->replay, "FILE", "Run only the case in FILE");
    c.option("--case", c->outputs.file, "FILE",
             "Save a failing case here (default: a new file in the report's folder, or this one)");
    if (checked_command_.empty()) {
      c.app
          .add_option("COMMAND", c->command,
                      "After --: the program, which speaks the line protocol")
          ->type_name("");
    }
    return c;
  }

  void add_checks() {
    CLI::App& check =
        *app_.add_subcommand("check", "Find the fault in your own sampler, filter or distance");
    check.require_subcommand(0, 1);
    check.footer("Example:\n  bayescheck check sampler --pcn -- python3 sampler.py");
    auto sampler = add_check(check, "sampler", "A Markov kernel", "--pcn -- python3 sampler.py");
    sampler.flag("--reversible", sampler->reversible, "It must also be reversible");
    sampler.flag("--pcn", sampler->pcn, "It must also have pCN's proposal and the Metropolis rule");
    add_check(check, "filter", "A Kalman filter, with its smoother if it has one",
              "-- python3 filter.py");
    add_check(check, "extended", "An extended Kalman filter", "-- python3 filter.py");
    auto ensemble = add_check(check, "ensemble", "The update of an ensemble Kalman filter",
                              "--kind stochastic -- python3 ensemble.py");
    ensemble.option("--kind", ensemble->kind, "", "Which update it is")
        ->check(CLI::IsMember({"stochastic", "square-root"}));
    add_check(check, "distance", "A Wasserstein distance", "-- python3 distance.py");
    auto draws =
        add_check(check, "draws", "Any kernel, from two files of draws", "exact.csv moved.csv");
    draws.input("A", draws->a, "Exact independent draws");
    draws.input("B", draws->b, "Other such draws, after the kernel has moved them");
    draws.table();
    draws.loglik();
    draws.flag("--independent", draws->independent,
               "The rows are independent, whatever their order suggests");
  }

  void add_distance() {
    Command c(app_, "distance", "The exact Wasserstein distance between two tables of points",
              "distance a.csv b.csv -p 2 --columns x,y", distance, chosen_);
    c.input("A", c->a, "A table with one point in each row");
    c.input("B", c->b, "Another");
    c.order();
    c.table();
    c.weight();
    c.loglik();
    c.option("--plan", c->outputs.file, "FILE", "Write the optimal plan as CSV");
  }

  void add_sensitivity() {
    Command c(app_, "sensitivity", "How far the posterior moves when the prior is replaced",
              "sensitivity exact.csv truncated.csv --paired --quantity flux", sensitivity, chosen_);
    c.input("A", c->a, "Draws from one prior, with a column loglik");
    c.input("B", c->b, "Draws from the other");
    c.order();
    c.table();
    c.option("--quantity", c->table.quantities, "COLUMN",
             "A prediction, which is not a coordinate; may be repeated")
        ->allow_extra_args(false);
    c.flag("--paired", c->paired, "Row i of both files comes from the same latent draw");
    c.weight();
    c.loglik();
    c.flag("--posterior", c->posterior,
           "Both are draws from posteriors, as from two MCMC runs: give the shifts alone");
    c.flag("--prior", c->prior, "Both are draws from priors, though a sampler made them")
        ->excludes("--posterior");
    c.flag("--shifts-only", c->shifts_only, "Leave out the distances");
    c.report();
  }

  void add_rate() {
    Command c(app_, "rate", "Judge a rate of convergence", "rate errors.csv --expect 2", rate,
              chosen_);
    c.input("TABLE", c->errors, "A step or size, and an error. Rows of one size are replicates");
    c.option("--expect", c->expect, "SLOPE", "The slope of log error against log step")
        ->required()
        ->check(between(-1e6, 1e6, "a finite number"));
    c.flag("--at-least", c->at_least, "A steeper slope passes too");
    c.option("--tolerance", c->tolerance, "T", "On each local slope (default: 0.05)")
        ->check(between(1e-15, 1e6, "positive"));
    c.option("--floor", c->floor, "LEVEL",
             "How uncertain each error is, as from an inexact reference")
        ->check(between(0, 1e300, "0 or more"));
    c.option("--towards", c->towards, "",
             "The limit (default: where the slope sends the error to 0)")
        ->check(CLI::IsMember({"zero", "infinity"}));
    c.table();
    c.report();
  }

  void add_filter() {
    Command c(app_, "filter", "The reference Kalman filter for your own linear model",
              "filter model.json data.csv --smooth --output states.csv", filter, chosen_);
    c.input("MODEL", c->model, "JSON with the keys mean, cov, F, Q, H and R");
    c.input("DATA", c->data, "A table with one step in each row");
    c.table();
    c.flag("--keep-order", c->table.keep_order,
           "Take the rows as they stand, whatever their dates");
    c.flag("--smooth", c->smooth, "Also smooth");
    c.option("--output", c->outputs.file, "FILE",
             "Write every step: as a table if FILE ends in .csv, and otherwise as JSON");
    c.report();
  }

  std::string program_;
  std::vector<std::string> words_;
  std::vector<std::string> checked_command_;
  std::function<Exit()> chosen_;
  CLI::App app_{"A verification suite for Bayesian computation", "bayescheck"};
};

}  // namespace
}  // namespace bayescheck::cli

int main(int argc, char** argv) {
  using bayescheck::cli::Exit;
  bayescheck::confine_blas_to_calling_threads();
  bayescheck::cli::Outputs outputs;
  try {
    bayescheck::cli::Parser parser({argv, argv + argc});
    outputs = parser.verdict_files();
    const Exit exit = parser.run();
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return static_cast<int>(exit);
  } catch (const std::exception& error) {
    std::cerr << "bayescheck: " << error.what() << '\n';
    withdraw_verdicts(outputs, error.what());
    return static_cast<int>(Exit::bad_input);
  }
}
