// Fields to JSON, and back.

#include <bayescheck/core/detail/decompositions.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/json/json.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace bayescheck {
namespace {

using namespace schema;

Json encode_field(const Field& field) {
  const auto turned = [&](const Matrix& x) {
    Json rows = encode((field.traits & points) != 0 ? Matrix(x.transpose()) : x);
    return (field.traits & integers) != 0 ? Json(rows.get<std::vector<std::vector<Index>>>())
                                          : rows;
  };
  const auto each = [](const auto& items, const auto& to_json) {
    Json json = Json::array();
    for (const auto& item : items) json.push_back(to_json(item));
    return json;
  };
  const Overloads to_json{
      [&](Vector* x) {
        if ((field.traits & integers) != 0) return Json(std::vector<Index>(x->begin(), x->end()));
        return (field.traits & gap) != 0 && x->array().isNaN().all() ? Json() : encode(*x);
      },
      [&](Matrix* x) { return turned(*x); },
      [&](std::vector<Vector>* x) {
        return each(*x, [](const Vector& item) { return encode(item); });
      },
      [&](std::vector<Matrix>* x) { return each(*x, turned); },
      [](Quantities* /*x*/) { return Json(); },  // they stand only in replies
      [](const Choice& x) { return Json(x.names[*x.index]); },
      [](const Group& x) { return encode(x.fields()); },
      [](const List& x) {
        Json json = Json::array();
        for (std::size_t i = 0; i < x.size; ++i) json.push_back(encode_field(x.item(i)));
        return json;
      },
      []<typename Plain>(std::optional<Plain>* x) { return *x ? Json(**x) : Json(); },
      [](auto* x) { return Json(*x); }};
  return std::visit(to_json, field.value);
}

bool holds_nothing(const Json& json) {
  return json.is_structured() && std::all_of(json.begin(), json.end(), holds_nothing);
}

// R's jsonlite writes NULL as {}, and a number that is not finite as a word.
bool is_null(const Json& json) {
  return json.is_null() || (json.is_object() && json.empty());
}

bool is_missing(const Json& json) {
  return is_null(json) ||
         (json.is_string() && (json == "NaN" || json == "NA" || json == "Inf" || json == "-Inf"));
}

bool flatten(const Json& json, std::span<const Index> shape, std::vector<double>& numbers) {
  if (shape.empty()) {
    if (json.is_array() && json.size() == 1) return flatten(json[0], shape, numbers);
    numbers.push_back(json.is_number() ? json.get<double>() : not_a_number);
    return json.is_number() || is_missing(json);
  }
  if (!json.is_array() || std::ssize(json) != shape[0]) {
    return shape[0] == 1 && flatten(json, shape.subspan(1), numbers);
  }
  return std::all_of(json.begin(), json.end(),
                     [&](const Json& item) { return flatten(item, shape.subspan(1), numbers); });
}

// The numbers in the order written, with one column for each item of the outer list.
Matrix read_numbers(const JsonValue& json, const Field& field, Reading& reading) {
  if ((field.traits & gap) != 0 && json.tree().is_null()) {
    return Matrix::Constant(1, reading.sizes.at(field.shape[0]), not_a_number);
  }
  std::vector<Index> shape;
  const Json* part = &json.tree();
  if (field.shape.size() == 2 && part->is_array() && !part->empty() && !part->front().is_array() &&
      reading.sizes.contains(field.shape[1]) && reading.sizes[field.shape[1]] > 1) {
    reading.sizes.try_emplace(field.shape[0], 1);  // a flat list is one row
  }
  for (const char letter : field.shape) {
    json.demand(!part->is_array() || !part->empty(), "lists that are not empty");
    const Index length = part->is_array() ? std::ssize(*part) : 1;
    shape.push_back(reading.sizes.try_emplace(letter, length).first->second);
    if (part->is_array()) part = &part->front();
  }
  std::vector<double> numbers;
  json.demand(
      flatten(json.tree(), shape, numbers),
      shape.empty() ? "a number" : fmt::format("numbers in the shape {}", fmt::join(shape, " × ")));
  const Index columns = shape.empty() ? 1 : shape[0];
  const auto result = Matrix::Map(numbers.data(), std::ssize(numbers) / columns, columns);
  json.demand(!reading.finite || (field.traits & holes) != 0 || result.allFinite(),
              "finite numbers");
  return result;
}

// Lists of any depth, with true and false as 1 and 0. Returns false on anything else.
bool gather(const Json& json, std::vector<double>& numbers) {
  if (const auto* items = json.get_ptr<const Json::array_t*>()) {
    for (const Json& item : *items) {
      if (const auto* number = item.get_ptr<const double*>()) {  // as nearly all are
        numbers.push_back(*number);
      } else if (!gather(item, numbers)) {
        return false;
      }
    }
    return true;
  }
  numbers.push_back(json.is_number()    ? json.get<double>()
                    : json.is_boolean() ? static_cast<double>(json.get<bool>())
                                        : not_a_number);
  return json.is_number() || json.is_boolean() || is_missing(json);
}

// One column for each item of the outer list.
Matrix read_quantity(const JsonValue& json) {
  std::vector<double> numbers;
  std::size_t rows = 0;
  Index columns = 0;
  const auto read = [&](const Json& item) {
    const std::size_t start = numbers.size();
    json.demand(gather(item, numbers), "numbers, or lists of them");
    if (++columns == 1) rows = numbers.size();
    if (numbers.size() - start == rows) return;
    json.fail(fmt::format("is ragged: item {} has {} numbers, but the first has {}", columns,
                          numbers.size() - start, rows));
  };
  const Json& tree = json.tree();
  tree.is_array() ? void(std::for_each(tree.begin(), tree.end(), read)) : read(tree);
  return Matrix::Map(numbers.data(), static_cast<Index>(rows), columns);
}

void require_covariance(const JsonValue& json, const Matrix& matrix) {
  try {
    covariance_factor(matrix, Require(json.place()), "the covariance");
  } catch (const std::invalid_argument& error) {
    throw InputError(error.what());
  }
}

void decode_field(const JsonValue& json, const Field& field, Reading& reading,
                  const std::function<std::vector<JsonValue>()>& items) {
  const auto numbers = [&] { return read_numbers(json, field, reading); };
  const auto words = [&](const JsonValue& text) {
    const bool is_reply = reading.closed && !reading.finite;  // whose words go into messages
    return is_reply ? excerpt(text.text(), 300) : text.text();
  };
  const Overloads from_json{
      [&](bool* x) { *x = json.boolean(); },
      [&]<std::integral Count>(Count* x) {
        json.demand(std::in_range<Count>(json.count()), "smaller");
        *x = static_cast<Count>(json.count());
      },
      [&](double* x) { *x = numbers()(0); },
      [&](std::optional<double>* x) { *x = numbers()(0); },
      [&](std::string* x) { *x = json.text(); },
      [&](std::optional<std::string>* x) {
        *x = words(json.tree().is_array() && json.tree().size() == 1 ? items()[0] : json);
      },
      [&](std::vector<std::string>* x) {
        for (const JsonValue& item : items()) x->push_back(words(item));
      },
      [&](std::vector<bool>* x) {
        if (!json.tree().is_array()) return x->push_back(json.boolean());
        for (const JsonValue& item : items()) x->push_back(item.boolean());
      },
      [&](Vector* x) { *x = numbers().transpose(); },
      [&](Matrix* x) {
        *x = numbers();
        if ((field.traits & points) == 0) x->transposeInPlace();
        if ((field.traits & covariance) != 0) require_covariance(json, *x);
      },
      [&]<typename Item>(std::vector<Item>* x) {
        const Matrix all = numbers();
        const Index rows = reading.sizes.at(field.shape[1]);
        for (const auto& item : all.colwise()) {
          x->emplace_back(Matrix(item.reshaped(item.size() / rows, rows).transpose()));
        }
      },
      [&](Quantities* x) {
        if (!json.tree().is_object()) return void(x->emplace_back("", read_quantity(json)));
        for (const std::string& key : json.keys()) {
          x->emplace_back(excerpt(key), read_quantity(json[key]));
        }
      },
      [&](const Choice& x) {
        const auto found = std::ranges::find(x.names, json.text());
        json.demand(found != x.names.end(), fmt::format("one of {}", fmt::join(x.names, ", ")));
        *x.index = found - x.names.begin();
      },
      [&](const Group& x) { decode(json, x.fields(), reading); },
      [&](const List& x) {
        const std::vector<JsonValue> all = items();
        for (const char letter : field.shape) {
          const Index size = reading.sizes.try_emplace(letter, all.size()).first->second;
          json.demand(size == std::ssize(all), fmt::format("a list of {}", size));
        }
        for (std::size_t i = 0; i < all.size(); ++i) decode_field(all[i], x.item(i), reading, {});
      }};
  std::visit(from_json, field.value);
  json.demand(field.demand.holds(), field.demand.text);
}

}  // namespace

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json encode(const Vector& numbers) {
  return Json::array_t(numbers.begin(), numbers.end());
}

Json encode(const Matrix& numbers) {
  Json::array_t rows;
  for (const auto& x : numbers.rowwise()) rows.emplace_back(Json::array_t(x.begin(), x.end()));
  return rows;
}

Json encode(const Fields& fields) {
  Json json = Json::object();
  for (const Field& field : fields) {
    Json value = encode_field(field);
    if ((field.traits & omissible) == 0 || !(holds_nothing(value) || value == 0)) {
      json[field.name] = std::move(value);
    }
  }
  return json;
}

void decode(const JsonValue& json, const Fields& fields, Reading reading) {
  for (const std::string& key : reading.closed ? json.keys() : std::vector<std::string>()) {
    const bool is_remark =
        key.starts_with('_') || key == "name" || key == "description" || key == "comment";
    if (std::ranges::count(fields, key, &Field::name) > 0 || (reading.remarks && is_remark)) {
      continue;
    }
    std::vector<std::string> known(fields.size());
    std::ranges::transform(fields, known.begin(), &Field::name);
    json[key].fail(fmt::format("is an unknown key; the keys are {}", fmt::join(known, ", ")));
  }
  for (const Field& field : fields) {
    // A null that stands for one number is a NaN.
    const bool absent =
        !json.has(field.name) || (is_null(json.tree()[field.name]) &&
                                  !std::holds_alternative<std::optional<double>*>(field.value));
    if ((field.traits & fresh) != 0 || ((field.traits & omissible) != 0 && absent)) continue;
    decode_field(json[field.name], field, reading, [&] { return json.list(field.name); });
  }
}

std::map<char, Index> sizes_of(const Fields& fields) {
  std::map<char, Index> sizes;
  for (const Field& field : fields) {
    const std::string& shape = field.shape;
    if (shape.empty()) continue;
    std::visit(Overloads{[&](Vector* x) { sizes[shape[0]] = x->size(); },
                         [&](Matrix* x) {
                           const bool turned = (field.traits & points) != 0;
                           sizes[shape[turned ? 1 : 0]] = x->rows();
                           sizes[shape[turned ? 0 : 1]] = x->cols();
                         },
                         [&](const List& x) { sizes[shape[0]] = static_cast<Index>(x.size); },
                         [](const auto& /*other*/) {}},
               field.value);
  }
  return sizes;
}

}  // namespace bayescheck
