#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/json/json.hpp>
#include <bayescheck/io/protocol/protocol.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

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

std::optional<std::string> reason(const JsonValue& reply, const std::string& key) {
  if (!reply.has(key) || reply.tree()[key].is_null()) return std::nullopt;
  return excerpt(reply.unboxed(key).text(), 300);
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
    return JsonValue::parse(line, place);
  } catch (const InputError&) {
    return JsonValue::parse(with_nulls_for_non_finite(line), place);
  }
}

void read_reply(const JsonValue& json, const std::map<char, Index>& sizes, const Fields& reply) {
  std::string why;
  const Fields refusals{{"error", &why, "", fresh}, {"unsupported", &why, "", fresh}};
  if (const auto error = reason(json, "error")) throw ReportedError(*error);
  if (const auto unsupported = reason(json, "unsupported")) throw Unsupported(*unsupported);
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
