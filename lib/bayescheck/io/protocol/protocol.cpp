#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/json/json.hpp>
#include <bayescheck/io/protocol/protocol.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <simdjson.h>

namespace bayescheck::protocol {
namespace {

using namespace judging;

std::string with_nulls_for_non_finite(std::string_view line) {
  const auto in_word = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '+' || c == '.';
  };
  std::string text;
  text.reserve(line.size());
  for (std::size_t i = 0, end = 1; i < line.size(); i = end++) {
    if (line[i] == '"') {
      while (end < line.size() && line[end] != '"') end += line[end] == '\\' ? 2 : 1;
      ++end;
    } else if (in_word(line[i])) {
      end = std::find_if_not(line.begin() + i, line.end(), in_word) - line.begin();
    }
    const std::string_view token = line.substr(i, end - i);
    const bool suspect = line[i] != '"' && token.find_first_of("nNeE") != std::string_view::npos;
    text += suspect && !std::isfinite(std::strtod(std::string(token).c_str(), nullptr)) ? "null"
                                                                                        : token;
  }
  return text;
}

// Throws simdjson's error past the limits of a JsonValue, whose own parser then says why.
Json tree_of(simdjson::dom::element element) {
  switch (element.type()) {
    case simdjson::dom::element_type::DOUBLE:
      return double(element);
    case simdjson::dom::element_type::ARRAY: {
      Json::array_t items;
      items.reserve(simdjson::dom::array(element).size());
      for (const auto item : simdjson::dom::array(element)) {
        item.type() == simdjson::dom::element_type::DOUBLE ? items.emplace_back(double(item))
                                                           : items.emplace_back(tree_of(item));
      }
      return items;
    }
    case simdjson::dom::element_type::OBJECT: {
      const simdjson::dom::object object(element);
      Json::object_t members;
      members.reserve(object.size());
      for (const auto [key, value] : object) {
        if (object.size() > JsonValue::most_keys ||
            !members.emplace(std::string(key), tree_of(value)).second) {
          throw simdjson::simdjson_error(simdjson::CAPACITY);
        }
      }
      return members;
    }
    case simdjson::dom::element_type::STRING:
      return std::string_view(element);
    case simdjson::dom::element_type::BOOL:
      return bool(element);
    case simdjson::dom::element_type::NULL_VALUE:
      return nullptr;
    default:
      return element.is_uint64() ? Json(std::uint64_t(element)) : Json(std::int64_t(element));
  }
}

}  // namespace

Json encode_request(const Judge& judge, const Fields& request) {
  std::string op = judge.op;
  return encode(Fields{{"op", &op}} + request);
}

JsonValue parse_reply(std::string_view line, const std::string& place) {
  if (const auto first = line.find_first_not_of(" \t\xEF\xBB\xBF");
      first == std::string_view::npos || line[first] != '{') {
    refuse(place,
           "the program printed a line that is no JSON object, \"{}\". Other text belongs on "
           "standard error",
           excerpt(line));
  }
  try {
    thread_local simdjson::dom::parser parser;  // it keeps its buffers
    if (parser.allocate(std::max(parser.capacity(), line.size()), JsonValue::most_levels) !=
        simdjson::SUCCESS)
      throw std::bad_alloc();
    return {tree_of(parser.parse(line.data(), line.size())), place};
  } catch (const simdjson::simdjson_error&) {
    return JsonValue::parse(with_nulls_for_non_finite(line), place);
  }
}

void read_reply(const JsonValue& json, const std::map<char, Index>& sizes, const Fields& reply) {
  std::optional<std::string> error;
  std::optional<std::string> unsupported;
  const Fields refusals{{"error", &error, "", omissible},
                        {"unsupported", &unsupported, "", omissible}};
  decode(json, refusals);
  if (error) throw ReportedError(*error);
  if (unsupported) throw Unsupported(*unsupported);
  decode(json, reply + refusals, {.sizes = sizes, .finite = false, .closed = true});
}

Program remote(const Judge& judge, Crew& crew) {
  return {[&](const Fields& request) {
    return [&crew, sizes = sizes_of(request),
            exchange = crew.post(to_line(encode_request(judge, request)))](const Fields& reply) {
      const auto in_context = [&](const std::exception& error) {
        Conversation::finish({&exchange->copy, 1});
        const std::string& errors = exchange->copy->errors();
        return fmt::format("{}\n\nthe request: {}\n\nthe end of its standard error:\n{}",
                           error.what(), excerpt(exchange->request, 600),
                           errors.empty() ? "(nothing)" : printable(errors));
      };
      try {
        read_reply(parse_reply(crew.await(*exchange), "the reply"), sizes, reply);
      } catch (const OutOfBudget&) {
        throw;
      } catch (const TimedOut& error) {
        throw TimedOut(in_context(error));
      } catch (const BrokenSubject& error) {
        throw BrokenSubject(in_context(error));
      } catch (const InputError& error) {
        throw BrokenSubject(in_context(error));
      }
    };
  }};
}

}  // namespace bayescheck::protocol
