// A command for each judge in the list.

#include "check.hpp"

#include <bayescheck/check/judges.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/protocol/protocol.hpp>

#include <fmt/ranges.h>

#include <iostream>

namespace bayescheck::cli {
namespace {

using Asks = judging::Judge::Asks;

struct CheckArguments : Arguments {
  explicit CheckArguments(judging::Judge described) : judge(std::move(described)) {
    if (judge.asks_for == Asks::fits) asked.draws = CalibrationDemands().fits;
  }

  judging::Judge judge;
  JudgeOptions asked{.seconds = 120, .timeout = 60};
  bool list = false;
  std::optional<std::string> replay;
  std::vector<std::string> replies;
  std::vector<std::string> command;

  Fields options() {
    Fields demands = judge.demands;
    for (Field& demand : demands) demand.traits &= ~required;  // a case file may hold it
    if (judge.asks_for == Asks::replicates || judge.asks_for == Asks::fits) {
      demands.push_back(option("jobs N", &asked.threads, "Run N copies of the program (default: 1)",
                               between(asked.threads, 1, 256)));
    }
    if (judge.asks_for == Asks::fits) {
      demands.push_back(option("replies FILE…", &replies, "Judge saved replies, one a line"));
    }
    return demands + judging::option_fields(asked, judge.asks_for) +
           Fields{
               option("list", &list, "List the problems with their tags"),
               option("keep_going", &asked.keep_going, "Report every failing problem"),
               option("seconds S", &asked.seconds, "The most time to spend (default: 120)",
                      between(asked.seconds, 1e-3, 1e9)),
               option("timeout SECONDS", &asked.timeout, "The time for each request (default: 60)",
                      between(asked.timeout, 1e-3, 1e9)),
               option("replay FILE", &replay, "Run only the case in FILE"),
               option("case FILE", &outputs.file,
                      "Save a failing case here (default: a new file in the report's folder, or "
                      "this one)"),
               outputs.report_option(),
               outputs.junit_option(),
               option("COMMAND", &command, "After --: the program, which speaks the protocol")};
  }
};

// What the command line leaves unset comes from a replayed case, or else from the defaults.
JudgeOptions settle_options(const CheckArguments& arguments) {
  JudgeOptions options = arguments.asked;
  Fields unset =
      judging::option_fields(options, arguments.judge.asks_for) + arguments.judge.demands;
  std::erase_if(unset, [&](const Field& field) { return arguments.given.contains(field.name); });
  if (arguments.replay) {
    const JsonValue json = JsonValue::read(*arguments.replay);
    options.only = protocol::decode_case(json, arguments.judge, unset);
    return options;
  }
  for (const Field& field : unset) {
    if ((field.traits & required) == 0) continue;
    throw InputError(fmt::format("--{} is required, as in: bayescheck check {} {}", field.name,
                                 arguments.judge.name, arguments.judge.example));
  }
  return options;
}

// By default it is named after its content, so that it never replaces another case.
std::optional<std::string> save_case(const Case& which, JudgeOptions options,
                                     const CheckArguments& arguments) {
  if (arguments.replay && !arguments.outputs.file) return arguments.replay;
  const std::string text = to_line(protocol::encode_case(
      arguments.judge, which,
      judging::option_fields(options, arguments.judge.asks_for) + arguments.judge.demands));
  const std::string name = fmt::format("bayescheck-case-{}-{:08x}.json", arguments.judge.name,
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

Exit list_problems(const CheckArguments& arguments) {
  const JudgeOptions& options = arguments.asked;
  const judging::Examination examination = arguments.judge.examination({}, options);
  judging::validate(examination, options);
  Json cases = Json::array();
  std::string text;
  for (const auto& [feature, problem, tags] : examination.cases) {
    if (judging::set_aside_by(tags, examination, options)) continue;
    cases.push_back({{"feature", feature}, {"tags", tags}});
    text +=
        tags.empty() ? feature + "\n" : fmt::format("{}  [{}]\n", feature, fmt::join(tags, ", "));
  }
  std::cout << (arguments.outputs.json ? to_line({{"cases", cases}}) : text);
  return Exit::passed;
}

// Saved replies are all read, however long that takes.
void examine(const CheckArguments& arguments, JudgeOptions options, CheckReport& report) {
  const judging::Judge& judge = arguments.judge;
  options.clock = check_clock;
  Progress progress;
  options.on_case = [&](const std::string& feature) { progress.show("trying " + feature); };
  std::optional<Crew> crew;
  if (arguments.replies.empty()) {
    const std::size_t bytes =
        judge.asks_for == Asks::problems ? 4 << 20 : protocol::most_reply_bytes;
    crew.emplace(arguments.command, options.threads,
                 Conversation::Limits{options.timeout, options.seconds, bytes, options.clock});
  } else {
    options.seconds = infinity;
  }
  const judging::Program program =
      crew ? protocol::remote(judge, *crew) : protocol::saved(arguments.replies, options.draws);
  report.judgement = judging::examine(judge.examination(program, options), options);
  if (crew) report.log = crew->finish();
}

std::string replay_command(const CheckArguments& arguments, const std::string& path) {
  const bool is_live = arguments.replies.empty();
  std::string line =
      fmt::format("replay: {} check {} --replay {} {}", quote_for_shell(arguments.program),
                  arguments.judge.name, quote_for_shell(path), is_live ? "--" : "--replies");
  for (const std::string& word : is_live ? arguments.command : arguments.replies) {
    line.append(" ").append(quote_for_shell(word));
  }
  return line + "\n";
}

Exit check_program(const CheckArguments& arguments) {
  if (arguments.list) return list_problems(arguments);
  const judging::Judge& judge = arguments.judge;
  if (!arguments.command.empty() && !arguments.replies.empty()) {
    throw InputError("give either --replies or a program, but not both");
  }
  if (arguments.command.empty() && arguments.replies.empty()) {
    throw InputError(
        fmt::format("name the program to check after --, as in: bayescheck check {} {}", judge.name,
                    judge.example));
  }
  protect_inputs(arguments.command, arguments.outputs);
  protect_inputs(arguments.replies, arguments.outputs);
  protect_inputs(arguments.files, arguments.outputs);
  if (arguments.replay) {  // the case itself may be saved again
    protect_inputs({*arguments.replay},
                   {.report = arguments.outputs.report, .junit = arguments.outputs.junit});
  }
  const JudgeOptions options = settle_options(arguments);
  CheckReport report{.check = judge.name, .judgement = {}, .request = [&](Case which) {
                       return protocol::encode_request(judge, judge.problem(which.problem));
                     }};
  examine(arguments, options, report);
  if (report.judgement.verdict == Verdict::fail) {
    const auto path =
        save_case(report.judgement.findings.front().where.value(), options, arguments);
    report.more["case_file"] = path ? Json(*path) : Json();
    if (path) report.replay = replay_command(arguments, *path);
  }
  return publish(report, options, arguments.outputs);
}

const bool check_is_listed = enlist([] {
  std::vector<Command> commands;
  for (const judging::Judge& judge : judging::listed_judges()) {
    commands.push_back(command(std::string("check ") + judge.name, judge.help, judge.example,
                               check_program, std::make_shared<CheckArguments>(judge)));
  }
  return commands;
});

}  // namespace
}  // namespace bayescheck::cli
