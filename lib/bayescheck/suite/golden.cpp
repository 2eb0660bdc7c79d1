#include <bayescheck/core/text.hpp>
#include <bayescheck/io/json/value.hpp>
#include <bayescheck/suite/detail/context.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace bayescheck {
namespace {

namespace fs = std::filesystem;

constexpr int golden_format = 1;

Tolerance read_tolerance(const JsonValue& json) {
  Tolerance tolerance;
  if (json.keys().empty()) json.fail(R"(must give "relative", "absolute" or both)");
  for (const std::string& key : json.keys()) {
    if (key != "relative" && key != "absolute") {
      json[key].fail(R"(must be "relative" or "absolute")");
    }
    if (json[key].number() < 0) json[key].fail("must not be negative");
    (key == "relative" ? tolerance.relative : tolerance.absolute) = json[key].number();
  }
  return tolerance;
}

GoldenRow::Cells read_cells(const JsonValue& json,
                            const std::map<std::string, Tolerance>& tolerances) {
  auto cells = std::make_shared<std::vector<GoldenCell>>();
  for (const std::string& name : json.keys()) {
    cells->push_back({.name = name, .value = json[name].number()});
    if (tolerances.contains(name)) cells->back().tolerance = tolerances.at(name);
  }
  return cells;
}

std::vector<GoldenRow> read_golden_file(const fs::path& path) {
  const JsonValue json = JsonValue::read(path);
  json.format(golden_format);
  for (const char* key : {"formula", "origin"}) {
    if (json[key].text().empty()) json[key].fail("must not be empty");
  }
  std::map<std::string, Tolerance> tolerances;
  for (const std::string& name : json["tolerances"].keys()) {
    tolerances[name] = read_tolerance(json["tolerances"][name]);
  }
  const auto parameters = read_cells(json["parameters"], {});

  std::vector<GoldenRow> rows;
  for (const JsonValue& row : json.list("rows")) {
    const auto cells = read_cells(row, tolerances);
    if (std::ranges::none_of(*cells,
                             [](const GoldenCell& cell) { return cell.tolerance.has_value(); })) {
      row.fail("holds no answer: none of its columns has a tolerance");
    }
    rows.emplace_back(row.place(), cells, parameters);
  }
  if (rows.empty()) json["rows"].fail("must not be empty");
  if (rows.size() != json["row_count"].count()) {
    json.fail(fmt::format("ends at row {}, but its \"row_count\" is {}", rows.size(),
                          json["row_count"].count()));
  }
  return rows;
}

}  // namespace

GoldenRow::GoldenRow(std::string place, Cells cells, Cells parameters)
    : place_(std::move(place)), cells_(std::move(cells)), parameters_(std::move(parameters)) {}

GoldenCell& GoldenRow::use(const std::string& name, bool is_answer) const {
  for (auto* cells : {cells_.get(), parameters_.get()}) {
    const auto cell = std::ranges::find(*cells, name, &GoldenCell::name);
    if (cell == cells->end() || cell->tolerance.has_value() != is_answer) continue;
    cell->used = true;
    return *cell;
  }
  if (is_answer) refuse(place_, "lacks the answer \"{}\", or its tolerance", name);
  refuse(place_, "lacks the input \"{}\"", name);
}

double GoldenRow::operator[](const std::string& name) const {
  return use(name, false).value;
}

const GoldenCell& GoldenRow::answer(const std::string& name) const {
  return use(name, true);
}

bool GoldenRow::has(const std::string& name) const {
  return std::ranges::find(*cells_, name, &GoldenCell::name) != cells_->end();
}

std::string GoldenRow::describe() const {
  std::vector<std::string> inputs;
  for (const GoldenCell& cell : *cells_) {
    if (!cell.tolerance) inputs.push_back(cell.name + " = " + to_text(cell.value));
  }
  return inputs.empty() ? place_ : fmt::format("{} ({})", place_, fmt::join(inputs, ", "));
}

std::vector<std::string> GoldenRow::unused() const {
  std::vector<std::string> result;
  for (const auto* cells : {cells_.get(), parameters_.get()}) {
    for (const GoldenCell& cell : *cells) {
      if (!cell.used) result.push_back('"' + cell.name + '"');
    }
  }
  return result;
}

GoldenFolder read_golden(const fs::path& folder, const std::map<std::string, std::string>& owners) {
  if (folder.empty() && owners.empty()) return {};
  if (folder.empty()) {
    refuse(owners.begin()->first,
           "{} needs it, but bayescheck_add_suite was given no GOLDEN folder",
           owners.begin()->second);
  }
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) {
    refuse(folder.string(), "cannot be read as the folder of golden files: {}", error.message());
  }
  GoldenFolder files;
  for (const auto& [name, claim] : owners) {
    if (!fs::exists(folder / name)) {
      refuse((folder / name).string(), "is missing, and {} needs it", claim);
    }
    files[name] = read_golden_file(folder / name);
  }
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename().string();
    if (!name.ends_with(".json") || name.starts_with('.') || owners.contains(name)) continue;
    refuse(entry.path().string(), "no claim declares this file, so nothing would check it");
  }
  return files;
}

}  // namespace bayescheck
