// Which column has which role.

#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/json/json.hpp>
#include <bayescheck/io/table/roles.hpp>

#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>

namespace bayescheck::table {
namespace {

// Names that have a meaning, by their letters and digits alone.
struct Names {
  std::string_view list;
  bool any_index = false;

  bool operator()(const Column& column) const {
    std::string key = boost::to_lower_copy(column.name);
    std::erase_if(key, [&](unsigned char c) {
      return c < 128 && (any_index ? std::isalpha(c) : std::isalnum(c)) == 0;
    });
    return list.find(" " + key + " ") != std::string_view::npos;
  }
};
constexpr Names is_weight{" weight weights logweight logweights logw logwt lnweight "};
constexpr Names is_log_weight{is_weight.list.substr(is_weight.list.find(" log"))};
constexpr Names is_loglik{" loglik loglike loglikelihood lnlike "};
constexpr Names is_loglik_term{is_loglik.list, true};
constexpr Names is_density{" lp logp logprob logpost logposterior lprior logprior "};
constexpr Names is_doubtful{" w wt wts wgt lw prob probability lik likelihood ll logl nll "};
constexpr Names is_counter{" id idx index row chain draw iter iteration walker "};
constexpr Names is_clock{" t time timestamp date datetime step hour day week month year "};

// theta[1,2] is CmdStan's theta.1.2.
std::string plain_name(std::string name) {
  std::erase_if(name, [](char c) { return c == ']' || c == ' '; });
  std::ranges::replace_if(name, [](char c) { return c == '[' || c == ','; }, '.');
  return boost::to_lower_copy(name);
}

}  // namespace

Roles::Roles(Table source, const Options& options)
    : table(std::move(source)), chosen_(!options.columns.empty()) {
  for (const auto& [role, lists] :
       {std::pair(&coordinates, &options.columns), {&controls, &options.controls}}) {
    for (Cells chosen; const std::string& list : *lists) {
      if (list == "*") {
        std::ranges::copy(unused(), std::back_inserter(*role));
        continue;
      }
      split(list, ',', chosen, true);
      for (const std::string_view cell : chosen) role->push_back(find(name_in(cell)));
    }
  }
  for (const std::string& name : options.quantities) quantities.push_back(find(name));
  if (!options.weight.empty()) weight = {find(options.weight)};
  if (!options.loglik.empty()) loglik_terms = {find(options.loglik)};
  const bool by_name = options.content == Content::points && table.columns.size() > 1;
  for (const auto& [role, is_named, option] :
       {std::tuple(&weight, is_weight, "--weight"), {&loglik_terms, is_loglik, "--loglik"}}) {
    if (role->empty() && by_name) *role = unused(is_named);
    if (role->size() > 1) refuse(table.file, "has {}; {} says which to use", listed(*role), option);
  }
  log_weights_ = !weight.empty() && is_log_weight(table.columns[weight[0]]);
  if (loglik_terms.empty() && by_name) loglik_terms = unused(is_loglik_term);
  if (!chosen_) choose_coordinates(options.content);
  if (options.columns == std::vector<std::string>{"*"}) chosen_ = false;  // nor is their order
  if (coordinates.empty()) refuse(table.file, "has no column of numbers to serve as a coordinate");
  if (options.content == Content::series && !options.keep_order) check_order();
  std::vector<std::string> sorted = names(coordinates);
  std::ranges::sort(sorted);
  if (const auto twin = std::ranges::adjacent_find(sorted);
      twin != sorted.end() && options.content != Content::errors) {
    refuse(table.file, "has the column {} twice", *twin);
  }
}

void Roles::choose_coordinates(Content content) {
  // Not the index of pandas or R, a diagnostic of CmdStan, labels, dates, or nothing at all.
  const auto has_data = [&](const Column& column) {
    const bool nameless = column.name.empty() && table.columns.size() > 1;
    return !(nameless && &column == table.columns.data() && table.header == Header::row) &&
           (column.numbers > 0 ||
            (column.text.empty() ? !nameless : column.words + column.dates == 0)) &&
           !column.name.starts_with("Unnamed: ") && !column.name.ends_with("__");
  };
  const Columns plain = unused([&](const Column& column) {
    return has_data(column) && !(column.whole && is_counter(column)) &&
           (content == Content::series
                ? !is_clock(column)
                : !is_density(column) && !is_log_weight(column) && !is_loglik_term(column));
  });
  coordinates = content == Content::errors || plain.empty() ? unused(has_data) : plain;
  for (const std::size_t k : content != Content::errors && plain.size() > 1 ? plain : Columns()) {
    const Column& column = table.columns[k];
    if (content == Content::points &&
        (is_doubtful(column) || plain_name(column.name).starts_with("log_lik"))) {
      refuse(table.file,
             "{} may be a coordinate, a weight or a log-likelihood. Say which, with --columns, "
             "--weight or --loglik",
             table.name(k));
    }
    // R calls a saved index X when it reads it back.
    const Index fewest = column.name == "X" || column.name.ends_with(".1") ? 2 : 20;
    if (column.whole && column.name != "x" && table.rows() >= fewest &&
        10 * column.increments >= 9 * (table.rows() - 1)) {
      refuse(table.file,
             "{} counts the rows, so it may be an index and no data. --columns names the columns "
             "to use",
             table.name(k));
    }
  }
}

// The clock is the first column of dates, or else the first that is named as one.
void Roles::check_order() const {
  const Columns clocks =
      unused([](const Column& column) { return column.dates > 0 || is_clock(column); });
  if (clocks.empty()) return;
  const std::size_t k =
      std::ranges::max(clocks, {}, [&](auto i) { return table.columns[i].dates > 0; });
  const Column& clock = table.columns[k];
  const auto [sooner, later] = std::ranges::minmax(clock.first_fall);
  for (const auto& [place, why] :
       {std::pair(sooner > 0 ? later : 0, "time goes backwards"),
        {clocks.size() == 1 ? clock.first_repeat : 0, "time stands still"},
        {clock.dates > 0 && clock.words > 0 ? clock.text_place : 0, "is no date"}}) {
    if (place == 0) continue;
    refuse(table.at(place, k),
           "{}. Give each step one row, oldest first, or say --keep-order to take the rows as they "
           "stand",
           why);
  }
}

std::size_t Roles::find(std::string_view name) const {
  Columns all, exact, alike, numbered;
  for (std::size_t k = 0; k < table.columns.size(); all.push_back(k++)) {
    if (table.columns[k].name == name) exact.push_back(k);
    if (plain_name(table.columns[k].name) == plain_name(std::string(name))) alike.push_back(k);
    if (std::to_string(k + 1) == name) numbered.push_back(k);
  }
  for (const Columns& found : {exact, alike, numbered}) {
    if (found.size() > 1) refuse(table.file, "has the column {} twice", excerpt(name));
    if (found.size() == 1) return found[0];
  }
  refuse(table.file, "has no column {}; it has {}", excerpt(name), listed(all));
}

Roles::Columns Roles::unused(const std::function<bool(const Column&)>& test) const {
  std::vector<bool> used(table.columns.size());
  for (const Columns* role : {&coordinates, &quantities, &weight, &loglik_terms, &controls}) {
    for (const std::size_t k : *role) used[k] = true;
  }
  Columns found;
  for (std::size_t k = 0; k < used.size(); ++k) {
    if (!used[k] && (!test || test(table.columns[k]))) found.push_back(k);
  }
  return found;
}

std::vector<std::string> Roles::names(const Columns& columns) const {
  std::vector<std::string> result(columns.size());
  std::ranges::transform(columns, result.begin(), [&](std::size_t k) { return table.name(k); });
  return result;
}

std::string Roles::listed(const Columns& columns) const {
  return short_list(names(columns));
}

void Roles::match(const Roles& other) {
  const auto differ = [&](const char* how) {
    refuse(fmt::format("the columns {}", how),
           "{} has {}, and {} has {}. --columns chooses among them", other.table.file,
           other.listed(other.coordinates), table.file, listed(coordinates));
  };
  if (coordinates.size() != other.coordinates.size()) differ("differ in number");
  if (chosen_ || std::min(table.header, other.table.header) == Header::none) return;
  const auto by_name = [](const Roles& roles) {
    std::vector<std::tuple<std::string, std::string, std::size_t>> sorted;
    for (const std::string& name : roles.names(roles.coordinates)) {
      sorted.emplace_back(plain_name(name), name, sorted.size());
    }
    std::ranges::sort(sorted);
    return sorted;
  };
  const auto [ours, theirs] = std::array{by_name(*this), by_name(other)};
  Columns order = coordinates;
  std::size_t shared = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    shared += std::ranges::binary_search(theirs, get<0>(ours[i]), {},
                                         [](const auto& t) { return get<0>(t); })
                  ? 1
                  : 0;
    order[get<2>(theirs[i])] = coordinates[get<2>(ours[i])];
  }
  // A comment that shares no name with the other file's header may be only a comment.
  if (shared == 0 && std::min(table.header, other.table.header) == Header::comment) return;
  if (shared < ours.size()) differ("have different names");
  coordinates = order;
}

std::string Roles::describe() const {
  std::string text = fmt::format("{}: {} rows", table.file, rows);
  if (table.parts.size() > 1) text += " in " + short_list(table.parts);
  for (const auto& [role, columns] : {std::pair("using", coordinates),
                                      {"quantities:", quantities},
                                      {"controls:", controls},
                                      {"weights:", weight},
                                      {"log-likelihood:", loglik_terms},
                                      {"left out:", unused()}}) {
    if (!columns.empty()) text += fmt::format("; {} {}", role, listed(columns));
  }
  for (const std::string& note : table.notes) text += "\n  " + note;
  return text + "\n";
}

Json Roles::json() const {
  const auto name = [&](const Columns& role) { return role.empty() ? Json() : Json(listed(role)); };
  return {{"file", table.file},
          {"rows", rows},
          {"coordinates", names(coordinates)},
          {"quantities", names(quantities)},
          {"controls", names(controls)},
          {"weight", name(weight)},
          {"loglik", name(loglik_terms)},
          {"left_out", names(unused())},
          {"notes", table.notes}};
}

}  // namespace bayescheck::table
