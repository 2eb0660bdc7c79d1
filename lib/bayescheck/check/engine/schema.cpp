#include <bayescheck/check/engine/schema.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace bayescheck::schema {
namespace {

constexpr Index most_numbers = 40;
constexpr std::size_t most_items = 4;
constexpr std::size_t full_line = 40;

std::string entry(const Field& field, const Matrix& value) {
  const std::string& name = field.name;
  if ((field.traits & gap) != 0 && value.array().isNaN().all()) return name + " missing";
  if (value.size() > most_numbers) {
    return fmt::format("{} ({} × {})", name, value.rows(), value.cols());
  }
  const bool flat = value.cols() == 1 && (field.shape.size() == 1 || (field.traits & points) != 0);
  if (value.size() == 1) return name + " = " + to_text(value(0, 0));
  return name + " = " + (flat ? to_text(Vector(value)) : to_text(value));
}

}  // namespace

Field option(const std::string& usage, Value value, std::string help, Demand demand, int traits) {
  const std::size_t end = std::min(usage.find(' '), usage.size());
  const std::string kind = end < usage.size() ? usage.substr(end + 1) : "";
  return {usage.substr(0, end), std::move(value), "", traits, std::move(demand), kind,
          std::move(help)};
}

Fields operator+(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<std::string> describe(const Fields& fields) {
  std::vector<std::string> lines;
  bool open = false;  // whether the last line takes more
  const auto add = [&](const std::string& text) {
    (open ? lines.back() += ", " : lines.emplace_back()) += text;
    open = lines.back().size() < full_line;
  };
  const auto add_group = [&](const std::string& name, const Value& value) {
    const auto parts = describe(std::get<Group>(value).fields());
    if (parts.empty()) return;
    lines.push_back(fmt::format("{}: {}", name, fmt::join(parts, ", ")));
    open = false;
  };
  for (const Field& field : fields) {
    if ((field.traits & fresh) != 0) continue;
    const std::string& name = field.name;
    const Overloads show{
        [&](Vector* x) {
          if (x->size() > 0) add(entry(field, *x));
        },
        [&](std::vector<bool>* x) {
          if (std::ranges::count(*x, true) > 0) {
            add(fmt::format("{} = [{}]", name,
                            fmt::join(std::vector<int>(x->begin(), x->end()), ", ")));
          }
        },
        [&](Matrix* x) { add(entry(field, (field.traits & points) != 0 ? x->transpose() : *x)); },
        [&](const Choice& x) { add(name + " = " + x.names[*x.index]); },
        [&](const Group& x) { add_group(name, x); },
        [&](const List& x) {
          for (std::size_t i = 0; i < std::min(x.size, most_items); ++i) {
            add_group(fmt::format("{} {}", name.substr(0, name.size() - 1), i + 1),
                      x.item(i).value);
          }
          if (x.size > most_items) add(fmt::format("and {} more {}", x.size - most_items, name));
        },
        [&]<typename Other>(Other* x) {
          if constexpr (std::is_arithmetic_v<Other>) add(entry(field, scalar(*x)));
        }};
    std::visit(show, field.value);
  }
  return lines;
}

}  // namespace bayescheck::schema
