#pragma once

// What the commands that read tables share.

#include "../command.hpp"
#include <bayescheck/io/json/json.hpp>
#include <bayescheck/io/table/roles.hpp>

#include <fmt/ranges.h>

namespace bayescheck::cli {

inline Demand one_of(const std::string& text, const std::set<std::string>& choices) {
  return {fmt::format("one of {}", choices), [=, &text] { return choices.contains(text); }};
}

inline Fields table_options(table::Options& t) {
  Fields options{option("columns X,Y", &t.columns,
                        "The columns to use, by name or by number from 1; * is all"),
                 option("first_row header|data", &t.first_row, "What a first row of numbers is",
                        one_of(t.first_row, {"header", "data"})),
                 option("hash comment|text", &t.hash, "What a line that starts with # is",
                        one_of(t.hash, {"comment", "text"})),
                 option("delimiter CHAR", &t.delimiter, "A comma, semicolon, bar, space or tab",
                        one_of(t.delimiter, {",", ";", "|", " ", "\t"})),
                 option("decimal_comma", &t.decimal_comma, "1,234 is one number, and less than 2"),
                 option("wide", &t.wide, "Far more columns than rows are meant")};
  for (Field& doubt : std::span(options).subspan(1)) doubt.heading = "Where a table leaves doubt";
  return options;
}

struct TwoTables : Arguments {
  std::string a, b;
  table::Options table;
  double p = 2;

  Fields inputs(const char* first, const char* second) {
    return Fields{input("A", &a, first), input("B", &b, second),
                  option("loglik COLUMN", &table.loglik, "The log-likelihoods (default: loglik)")} +
           table_options(table);
  }

  Fields distance_options() {
    return {option("-p P", &p, "The order of the distance (default: 2)", between(p, 1, 1e6)),
            option("weight COLUMN", &table.weight, "The weights (default: weight)")};
  }

  [[nodiscard]] std::array<table::Roles, 2> read() const {
    if (a == "-" && b == "-") throw InputError("only one of the two tables can be standard input");
    protect_inputs({a, b}, outputs);
    return {{{table::read(a, table), table}, {table::read(b, table), table}}};
  }
};

}  // namespace bayescheck::cli
