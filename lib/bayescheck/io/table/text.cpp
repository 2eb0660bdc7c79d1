// The rows of a text file whose layout is known.

#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/table/table.hpp>

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bayescheck::table {
namespace {

using Kind = Cell::Kind;

class Reader {
 public:
  Reader(Table& table, const InputFile& file, Layout layout, const Options& options)
      : table_(table), file_(file), layout_(std::move(layout)), options_(options) {
    table.header = std::max(table.header, layout_.header);
  }

  void add(const Line& line) {
    const bool series = options_.content == Content::series;
    const Place place = origin_ + static_cast<Place>(line.number);
    split(line.text, layout_.delimiter, cells_);
    if (trimmed(line.text) == trimmed(layout_.header_text) && layout_.header == Header::row &&
        (line.number < layout_.first_line || count(Kind::number) < std::ssize(cells_))) {
      chain_start_ = table_.rows();
      mean_is_next_ |= line.text.find("log_g__") != std::string_view::npos;
      return;
    }
    if (line.is_comment) return add_comment(line);
    const auto filled =
        std::ssize(cells_) - std::ranges::count_if(cells_, &std::string_view::empty);
    if (filled == 0 && (!series || line.number < layout_.first_line)) return;
    if (line.number < layout_.first_line || is_title(line, filled)) {
      return note(
          fmt::format("line {} is taken for a title: {}", line.number, excerpt(line.text, 60)));
    }
    if (series && width_ == 1 && line.follows_blank) {
      refuse(file_.at(line.number - 1),
             "is blank, which may be a gap in the series. Write NA for a gap, or delete the line");
    }
    // A printed table of errors has no order of convergence in its first row.
    const bool lacks_orders =
        options_.content == Content::errors && table_.rows() == 0 && cells_.size() < width_;
    if (lacks_orders) cells_.resize(2);
    if (lacks_orders || filled == 0) cells_.resize(width_);
    if (!fits(cells_, width_)) {
      refuse(table_.at(place, std::min(cells_.size(), width_)),
             "the row has {} cells, but the others have {}", cells_.size(), width_);
    }
    if (std::exchange(mean_is_next_, false)) return note("CmdStan's row of means is left out");
    if (table_.rows() == most_rows) refuse(table_.file, "is past the limit of {} rows", most_rows);
    for (std::size_t k = 0; k < width_; ++k) row_[k] = read_cell(k, place);
    row_.back() = filled == 0 ? -place : place;
    table_.cells.append(row_);
  }

  void finish() const {
    if (in_warm_up_) {
      refuse(file_.name(),
             "has saved its warm-up, but no line \"# Adaptation terminated\" ends it");
    }
    const bool is_decimal =
        options_.decimal_comma || comma_is_decimal_ || (layout_.delimiter == ';' && width_ > 1);
    if (!comma_.empty() && (has_point_ || !is_decimal)) {
      refuse(comma_,
             "its comma may be a decimal mark or group thousands. Save all numbers without "
             "grouping and with a decimal point{}",
             has_point_ ? "" : ", or say --decimal-comma");
    }
  }

 private:
  [[nodiscard]] Index count(Kind kind) const {
    return std::ranges::count(cells_, kind, [](auto cell) { return parse_cell(cell).kind; });
  }

  // Words alone, and not in the shape of a row. In a series or a table of errors they may stand for
  // a gap or a failed run, so there only a rule of dashes is one.
  [[nodiscard]] bool is_title(const Line& line, Index filled) const {
    if (width_ == 1 || (filled > 1 && cells_.size() >= width_) || filled == 0 ||
        count(Kind::word) < filled) {
      return false;
    }
    return options_.content == Content::points ||
           (cells_.size() == 1 && line.text.find_first_not_of("-=_+`") == std::string_view::npos &&
            line.text.size() > 2);
  }

  void note(const std::string& text) {
    if (table_.notes.size() < 5 && std::ranges::count(table_.notes, text) == 0) {
      table_.notes.push_back(text);
    }
  }

  // CmdStan's comments say which of its rows are no draws.
  void add_comment(const Line& line) {
    const auto says = [&](const char* text) {
      return line.text.find(text) != std::string_view::npos;
    };
    mean_is_next_ |= says(" method = variational");
    in_warm_up_ |= says(" save_warmup = 1") || says(" save_warmup = true");
    if (says(" algorithm = fixed_param")) in_warm_up_ = false;
    if (says("# Adaptation terminated")) {
      if (table_.rows() > chain_start_) note("CmdStan's warm-up is left out");
      table_.cells.truncate(chain_start_ * table_.stride());
      in_warm_up_ = false;
    }
    const std::string_view label = trimmed(cells_[0].substr(cells_[0].find('#') + 1));
    const Cell cell = parse_cell(label);  // #7 may be a label among numbers too
    const bool is_label =
        layout_.labelled || cell.kind >= Kind::word ||
        (cell.value == std::floor(cell.value) && label.size() + 1 == cells_[0].size());
    if (line.number >= layout_.first_line && options_.hash.empty() && width_ > 1 &&
        fits(cells_, width_) && !label.empty() && count(Kind::number) > 0 && is_label) {
      refuse(file_.at(line.number), "may be a comment, or a row whose label starts with #. Say "
                                    "which, with --hash comment or --hash text");
    }
  }

  double read_cell(std::size_t k, Place place) {
    const std::string_view text = cells_[k];
    const Cell cell = parse_cell(text, options_.content == Content::errors);
    table_.columns[k].see(cell, text, place);
    for (const char* total : {"total", "totals", "sum", "grand total"}) {
      if (cell.kind == Kind::word && table_.rows() > 0 && boost::iequals(text, total)) {
        refuse(table_.at(place, k), "this row is a total, and no data. Delete it");
      }
    }
    if (cell.kind != Kind::number) return not_a_number;
    has_point_ = has_point_ || text.find('.') != std::string_view::npos;
    if (const std::size_t comma = text.find(','); comma != std::string_view::npos) {
      if (comma_.empty()) comma_ = table_.at(place, k);
      comma_is_decimal_ |=
          text.size() != comma + 4 || std::abs(cell.value) < 1 || std::abs(cell.value) >= 1000;
    }
    return cell.value;
  }

  Table& table_;
  const InputFile& file_;
  Layout layout_;
  const Options& options_;
  std::size_t width_ = layout_.names.size();
  Place origin_ = table_.begin_part(layout_.names);
  Index chain_start_ = table_.rows();
  std::vector<double> row_ = std::vector<double>(width_ + 1);
  Cells cells_;
  std::string comma_;  // the place of the first in a number
  bool comma_is_decimal_ = false, has_point_ = false, mean_is_next_ = false, in_warm_up_ = false;
};

}  // namespace

void add_text(Table& table, InputFile& file, const Options& options) {
  const bool has_comments = options.hash != "text";
  std::vector<Line> sample;
  Line line;
  for (std::size_t size = 0; size < 200'000 && next_line(file, has_comments, line);
       sample.push_back(line)) {
    size += line.is_comment ? 1 : 1000 + line.text.size() / 20;  // 200 rows, or 4 MB
  }
  Reader reader(table, file, find_layout(sample, file, options), options);
  for (const Line& sampled : sample) reader.add(sampled);
  while (next_line(file, has_comments, line)) reader.add(line);
  reader.finish();
}

}  // namespace bayescheck::table
