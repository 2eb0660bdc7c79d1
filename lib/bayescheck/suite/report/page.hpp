#pragma once

// What the HTML and JUnit reports are written from, for every command.

#include <bayescheck/suite/record.hpp>

namespace bayescheck {

struct Section {
  std::string topic;
  std::string name;
  std::string title;
  Outcome outcome;
  std::string statement;
  bool has_formulas = false;  ///< then _ and ^ in the statement mark scripts; never for users' text
  std::string about{};        ///< in small print
  std::string failure{};      ///< why it failed, and how to replay it
  std::string text{};         ///< shown as typed
  std::vector<Figure> figures{};
  std::vector<Check> checks{};
  std::vector<Plot> plots{};
  double seconds = 0;
};

struct Page {
  std::string command;
  Verdict verdict;
  std::string verdict_word;
  std::string summary;
  std::vector<Section> sections;  ///< with each topic's together
};

Page to_page(const RunResult& run);

/// One page that needs no other file and no network. It opens with the verdict and any failures.
std::string to_html(const Page& page);

/// JUnit XML, with a test suite for each topic. It has a failure unless the verdict is a pass.
std::string to_junit(const Page& page);

}  // namespace bayescheck
