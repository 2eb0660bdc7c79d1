#include "command.hpp"
#include <bayescheck/core/dense.hpp>
#include <bayescheck/io/json/value.hpp>

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include <charconv>
#include <iostream>
#include <random>

namespace bayescheck::cli {
namespace {

std::vector<std::vector<Command> (*)()>& enlisted() {
  static std::vector<std::vector<Command> (*)()> lists;
  return lists;
}

std::string spelling(std::string name) {
  if (name[0] == '-' || std::isupper(name[0]) != 0) return name;
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

void assign(const Field& field, const std::string& name, const std::string& text) {
  const auto demand = [&](bool holds, const std::string& what) {
    if (!holds) throw InputError(fmt::format(R"({} must be {}, but is "{}")", name, what, text));
  };
  const auto read = [&](const std::string& item) {
    char* end = nullptr;
    const double x = std::strtod(item.c_str(), &end);
    demand(*end == '\0' && !item.empty(), "a number");
    return x;
  };
  const auto number = [&] { return read(text); };
  const Overloads parse{
      [&](std::uint64_t* seed) {
        if (text == "random") return void(*seed = std::random_device()());
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *seed);
        demand(error == std::errc() && *end == '\0', "random, or a whole number below 2^64");
      },
      [&](Vector* x) {
        const std::vector<std::string> items = CLI::detail::split(text, ',');
        x->resize(std::ssize(items));
        std::ranges::transform(items, x->begin(), read);
      },
      [&](const Choice& x) {
        const auto found = std::ranges::find(x.names, text);
        demand(found != x.names.end(), fmt::format("one of {}", fmt::join(x.names, ", ")));
        *x.index = found - x.names.begin();
      },
      [&]<typename Other>(Other* x) {
        if constexpr (std::is_assignable_v<Other&, std::string>) {
          *x = text;
        } else if constexpr (std::is_integral_v<Other>) {
          demand(number() == std::floor(number()) && number() >= 0 && number() <= 1e9,
                 "a whole number from 0 to 1e9");
          *x = static_cast<Other>(number());
        } else if constexpr (std::is_convertible_v<Other, std::optional<double>>) {
          *x = number();
        }
      },
      [&](const Group& x) {
        decode(JsonValue::read(text), x.fields(), {.closed = true, .remarks = true});
      },
      [](const auto& /*list*/) {}};
  std::visit(parse, field.value);
  demand(field.demand.holds(), field.demand.text);
}

void add_option(CLI::App& app, const Field& field, Arguments& arguments) {
  const std::string name = spelling(field.name);
  const auto* choice = std::get_if<Choice>(&field.value);
  CLI::Option* option = nullptr;
  if (const auto* flag = std::get_if<bool*>(&field.value)) {
    option = app.add_flag(name, **flag, field.help);
  } else if (const auto* texts = std::get_if<std::vector<std::string>*>(&field.value)) {
    option = app.add_option(name, **texts, field.help)
                 ->allow_extra_args(name[0] != '-' || field.kind.ends_with("…"));
    if ((field.traits & commas) != 0) option->delimiter(',');
  } else {
    option = app.add_option_function<std::string>(
        name, [=](const std::string& text) { assign(field, name, text); }, field.help);
  }
  option->type_name(choice ? fmt::to_string(fmt::join(choice->names, "|")) : field.kind);
  const bool is_file = std::holds_alternative<Group>(field.value);
  option->each([&arguments, key = field.name, name, is_file](const std::string& text) {
    // An unset shell variable must not turn into the current folder.
    if (text.empty() && key != "COMMAND") throw InputError(name + " must not be empty");
    arguments.given.insert(key);
    if (is_file) arguments.files.push_back(text);
  });
  option->required((field.traits & required) != 0);
  if (!field.heading.empty()) option->group(field.heading);
}

// Even a line that does not parse has these.
Outputs verdict_files(const std::vector<std::string>& words) {
  const auto value_of = [&](const std::string& name) {
    std::optional<std::string> value;
    for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
      if (words[i] == name && i + 1 < words.size()) value = words[i + 1];
      if (words[i].starts_with(name + "=")) value = words[i].substr(name.size() + 1);
    }
    return value == "" ? std::nullopt : value;
  };
  return {.report = value_of("--report"), .junit = value_of("--junit")};
}

// What follows -- belongs to the checked program, whatever it looks like.
void take_checked_program(Command& command, std::vector<std::string>& words) {
  const auto mark = std::ranges::find(words, "--");
  const auto field = std::ranges::find(command.options, "COMMAND", &Field::name);
  if (mark == words.end() || field == command.options.end()) return;
  std::get<std::vector<std::string>*>(field->value)->assign(mark + 1, words.end());
  command.options.erase(field);
  words.erase(mark, words.end());
}

Exit run(const std::string& program, std::vector<std::string> words) {
  std::vector commands{verify_command(), merge_command()};
  for (const auto more : enlisted()) std::ranges::move(more(), std::back_inserter(commands));
  // A GoogleTest filter may start with its minus sign.
  for (std::string& word : words) {
    if (words[0] == "verify" && word.size() > 2 && word[0] == '-' &&
        (word[1] == '*' || std::isupper(word[1]) != 0)) {
      word.insert(0, 1, '*');
    }
  }
  const auto example = [](const Command& command) {
    return fmt::format("Example:\n  {} {} {}", suite_name, command.name, command.example);
  };
  CLI::App app("A verification suite for Bayesian computation", suite_name);
  app.set_version_flag("--version", "bayescheck " BAYESCHECK_VERSION);
  app.require_subcommand(0, 1)->footer(
      "Exit codes: 0 passed, 1 failed, 2 bad usage or input, 3 inconclusive.\n\n" +
      example(commands[0]));
  CLI::App* check = nullptr;
  const Command* chosen = nullptr;
  for (Command& command : commands) {
    const bool is_check = command.name.starts_with("check ");
    if (is_check && check == nullptr) {
      check = app.add_subcommand("check",
                                 "Find the fault in your own model, sampler, filter or distance");
      check->require_subcommand(0, 1)->footer(example(command));
    }
    if (words.size() > 1 && command.name == words[0] + " " + words[1]) {
      take_checked_program(command, words);
    }
    const std::string word = command.name.substr(command.name.find(' ') + 1);
    CLI::App& parser = *(is_check ? check : &app)->add_subcommand(word, command.help);
    parser.footer(example(command))->callback([&] { chosen = &command; });
    command.arguments->program = program;
    parser.add_flag("--json", command.arguments->outputs.json, "Print one JSON object alone");
    for (const Field& field : command.options) add_option(parser, field, *command.arguments);
  }
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::passed;
  } catch (const CLI::ParseError& error) {
    const bool extra = dynamic_cast<const CLI::ExtrasError*>(&error) && !enlisted().empty();
    const char* hint = "Several files on one side go in a quoted pattern, such as 'chain-*.csv'. ";
    throw InputError(fmt::format("{}\n{}--help says more", error.what(), extra ? hint : ""));
  }
  if (chosen == nullptr) throw InputError("name a command\n\n" + app.help());
  withdraw_verdicts(chosen->arguments->outputs, "The run has not finished.");
  return chosen->run();
}

}  // namespace

bool enlist(std::vector<Command> (*commands)()) {
  enlisted().push_back(commands);
  return true;
}

}  // namespace bayescheck::cli

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if memory runs out
  using namespace bayescheck::cli;
  bayescheck::confine_blas_to_calling_threads();
  const std::vector<std::string> words(argv + 1, argv + argc);
  try {
    const Exit exit = run(argv[0], words);
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return static_cast<int>(exit);
  } catch (const std::exception& error) {
    std::cerr << suite_name << ": " << error.what() << '\n';
    withdraw_verdicts(verdict_files(words), error.what());
    return static_cast<int>(Exit::bad_input);
  }
}
