#include "common.hpp"
#include <bayescheck/io/case_file.hpp>
#include <bayescheck/io/child_process.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/protocol.hpp>

#include <fmt/format.h>

#include <iostream>

namespace bayescheck::cli {
namespace {

// The user's program as a callable for any judge.
struct Remote {
  ChildProcess& process;

  template <typename Request>
  auto operator()(const Request& problem) const {
    const std::string request = protocol::encode(problem).line();
    const auto in_context = [&](const std::exception& error) {
      process.finish();
      return fmt::format("{}\n\nthe request: {}\n\nthe end of its standard error:\n{}",
                         error.what(), excerpt(request, 600),
                         process.errors().empty() ? "(nothing)" : printable(process.errors()));
    };
    try {
      return protocol::read_reply(protocol::parse_reply(process.ask(request)), problem);
    } catch (const TimedOut& error) {
      throw TimedOut(in_context(error));
    } catch (const BrokenSubject& error) {
      throw BrokenSubject(in_context(error));
    } catch (const InputError& error) {
      throw BrokenSubject(in_context(error));
    }
  }
};

CheckSettings settings_of(const CheckArguments& arguments) {
  if (arguments.command.empty()) {
    throw InputError("name the program to check after --, as in: bayescheck check " +
                     arguments.check + " -- python3 mine.py");
  }
  if (arguments.check == "ensemble" && !arguments.kind && !arguments.replay) {
    throw InputError("--kind is required: stochastic or square-root");
  }
  CheckSettings settings{.check = arguments.check};
  if (arguments.replay) settings = read_case(*arguments.replay, settings);
  settings.options = with_arguments(settings.options, arguments);
  settings.demands = {.reversible = settings.demands.reversible || arguments.reversible,
                      .pcn = settings.demands.pcn || arguments.pcn};
  if (arguments.kind) settings.square_root = arguments.kind == "square-root";
  return settings;
}

Judgement judge(const CheckSettings& settings, const Remote& program) {
  const auto& [check, options, demands, square_root] = settings;
  if (check == "sampler") return judge_sampler(program, demands, options);
  if (check == "filter") return judge_filter(program, options);
  if (check == "extended") return judge_extended(program, options);
  if (check == "distance") return judge_distance(program, options);
  return judge_ensemble(program, square_root ? EnsembleKind::square_root : EnsembleKind::stochastic,
                        options);
}

// By default it is named after its content, so that it never replaces another case.
std::optional<std::string> save_case(const CheckSettings& settings, const Case& which,
                                     const CheckArguments& arguments) {
  if (arguments.replay && !arguments.outputs.file) return arguments.replay;
  const std::string text = encode_case(settings, which).line();
  const std::string name = fmt::format("bayescheck-case-{}-{:08x}.json", settings.check,
                                       std::hash<std::string>()(text) >> 32);
  const std::string path = arguments.outputs.file.value_or(
      std::filesystem::path(arguments.outputs.report.value_or("")) / name);
  try {
    write_file(path, text);
  } catch (const InputError& error) {
    std::cerr << "bayescheck: the case is not saved: " << error.what() << '\n';
    return std::nullopt;
  }
  return path;
}

}  // namespace

Exit check_program(const CheckArguments& arguments) {
  protect_inputs(arguments.command, arguments.outputs);
  if (arguments.replay) {  // the case itself may be saved again
    protect_inputs(
        {*arguments.replay},
        {.report = arguments.outputs.report, .junit = arguments.outputs.junit, .file = {}});
  }
  CheckSettings settings = settings_of(arguments);
  CheckReport report{.check = arguments.check, .judgement = {}};
  {
    Progress progress;
    settings.options.on_case = [&](const std::string& feature) {
      progress.show("trying " + feature);
    };
    ChildProcess process(arguments.command, arguments.timeout);
    report.judgement = judge(settings, Remote{process});
    process.finish();
    report.log = process.errors();
  }
  report.more = {{"seed", settings.options.seed}, {"alpha", settings.options.alpha}};
  if (report.judgement.verdict == Verdict::fail) {
    const auto path =
        save_case(settings, report.judgement.findings.front().where.value(), arguments);
    report.more.emplace_back("case_file", path);
    if (path) {
      report.replay =
          fmt::format("replay: {} check {} --replay {} --", quote_for_shell(arguments.program),
                      arguments.check, quote_for_shell(*path));
      for (const std::string& word : arguments.command) {
        report.replay.append(" ").append(quote_for_shell(word));
      }
      report.replay += "\n";
    }
  }
  return publish(report, arguments.outputs);
}

}  // namespace bayescheck::cli
