#include <bayescheck/check/judgement.hpp>
#include <bayescheck/io/escape.hpp>
#include <bayescheck/io/protocol.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

namespace bayescheck::protocol {
namespace {

constexpr std::size_t most_replayed_numbers = 400;  // in the joint Gaussian, whose cost is cubic

Json rows(const Matrix& points) {
  return Matrix(points.transpose());
}

Json link_name(Link link) {
  return link == Link::tanh ? "tanh" : "identity";
}

Json request(const SamplerProblem& p) {
  return Json::object({{"op", "sample"},
                       {"seed", p.seed},
                       {"steps", p.steps},
                       {"beta", p.beta},
                       {"mean", p.mean},
                       {"cov", p.cov},
                       {"H", p.H},
                       {"R", p.R},
                       {"y", p.y},
                       {"link", link_name(p.link)},
                       {"starts", rows(p.starts)}});
}

Json request(const FilterProblem& p) {
  const auto step = [](const FilterStep& s) {
    return Json::object({{"F", s.F},
                         {"Q", s.Q},
                         {"H", s.H},
                         {"R", s.R},
                         {"y", s.y.hasNaN() ? Json(not_a_number) : Json(s.y)}});
  };
  return Json::object({{"op", "filter"},
                       {"mean", p.mean},
                       {"cov", p.cov},
                       {"link", link_name(p.link)},
                       {"steps", Json::list(p.steps, step)}});
}

Json request(const AnalysisProblem& p) {
  return Json::object({{"op", "analysis"},
                       {"seed", p.seed},
                       {"members", rows(p.members)},
                       {"H", p.H},
                       {"R", p.R},
                       {"y", p.y}});
}

Json request(const DistanceProblem& p) {
  const auto side = [](const DistanceProblem::Side& s) {
    return Json::object({{"points", rows(s.points)}, {"weights", s.weights}});
  };
  return Json::object({{"op", "distance"}, {"p", p.p}, {"a", side(p.a)}, {"b", side(p.b)}});
}

Link read_link(const JsonValue& json) {
  if (json.text() != "identity" && json.text() != "tanh") {
    json.fail(R"(must be "identity" or "tanh")");
  }
  return json.text() == "tanh" ? Link::tanh : Link::identity;
}

SamplerProblem decode_sampler(const JsonValue& json) {
  const Index n = json["mean"].length();
  const Index m = json["y"].length();
  if (!(json["beta"].number() > 0 && json["beta"].number() <= 1)) {
    json["beta"].fail("must be in (0, 1]");
  }
  if (json["steps"].count() < 1 || json["steps"].count() > 10'000) {
    json["steps"].fail("must be from 1 to 10,000");
  }
  return {json["mean"].vector(n), json["cov"].covariance(n),
          json["H"].matrix(m, n), json["R"].covariance(m),
          json["y"].vector(m),    read_link(json["link"]),
          json["beta"].number(),  static_cast<Index>(json["steps"].count())};
}

FilterProblem decode_filter(const JsonValue& json) {
  const Index n = json["mean"].length();
  FilterProblem problem{json["mean"].vector(n), json["cov"].covariance(n), read_link(json["link"])};
  for (const JsonValue& step : json.list("steps")) {
    const Index m = step["H"].length();
    problem.steps.push_back(
        {step["F"].matrix(n, n), step["Q"].covariance(n), step["H"].matrix(m, n),
         step["R"].covariance(m),
         step["y"].is_null() ? Vector::Constant(m, not_a_number) : step["y"].vector(m)});
    if (n * problem.steps.size() + m > most_replayed_numbers) {
      json["steps"].fail("are past the limit of 400 states in all steps together");
    }
  }
  if (problem.steps.empty()) json["steps"].fail("must not be empty");
  return problem;
}

AnalysisProblem decode_analysis(const JsonValue& json) {
  const Index m = json["y"].length();
  const Matrix members = json["members"].matrix().transpose();
  if (members.cols() < 2) json["members"].fail("must hold two members or more");
  return {members, json["H"].matrix(m, members.rows()), json["R"].covariance(m),
          json["y"].vector(m)};
}

DistanceProblem decode_distance(const JsonValue& json) {
  const auto side = [&](const JsonValue& s) {
    const Matrix points =
        s["points"].matrix(s["weights"].length(), json["a"]["points"].matrix().cols());
    const Vector weights = s["weights"].vector(points.rows());
    if (weights.minCoeff() < 0 || std::abs(weights.sum() - 1) > 1e-9) {
      s["weights"].fail("must be 0 or more, and sum to 1");
    }
    return DistanceProblem::Side{points.transpose(), weights};
  };
  if (json["p"].number() < 1) json["p"].fail("must be at least 1");
  return {json["p"].number(), side(json["a"]), side(json["b"])};
}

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

}  // namespace

Json encode(const Problem& problem) {
  return std::visit([](const auto& kind) { return request(kind); }, problem);
}

Problem decode(const JsonValue& request) {
  const std::string op = request["op"].text();
  if (op == "sample") return decode_sampler(request);
  if (op == "filter") return decode_filter(request);
  if (op == "analysis") return decode_analysis(request);
  if (op != "distance") request["op"].fail("must be sample, filter, analysis or distance");
  return decode_distance(request);
}

Json::Members encode(const FilterAnswer& answer) {
  Json::Members members{{"means", answer.means}, {"covs", answer.covs}, {"loglik", answer.loglik}};
  if (!answer.smoothed_means.empty()) {
    members.emplace_back("smoothed_means", answer.smoothed_means);
    members.emplace_back("smoothed_covs", answer.smoothed_covs);
  }
  return members;
}

JsonValue parse_reply(std::string_view line) {
  if (const auto first = line.find_first_not_of(" \t\xEF\xBB\xBF");
      first == std::string_view::npos || line[first] != '{') {
    throw InputError("the program printed a line that is no JSON object, \"" + excerpt(line) +
                     "\". Other text belongs on standard error");
  }
  JsonValue reply = JsonValue::parse(with_nulls_for_non_finite(line), "the reply");
  if (reply.has("unsupported")) throw Unsupported(excerpt(reply["unsupported"].text()));
  return reply;
}

Matrix read_reply(const JsonValue& reply, const SamplerProblem& problem) {
  return reply["states"]
      .tensor({problem.starts.cols(), problem.starts.rows()})
      .reshaped(problem.starts.rows(), problem.starts.cols());
}

FilterAnswer read_reply(const JsonValue& reply, const FilterProblem& problem) {
  const Index n = problem.mean.size();
  const Index steps = std::ssize(problem.steps);
  FilterAnswer answer;
  const auto read_means = [&](const char* key, std::vector<Vector>& means) {
    const Vector numbers = reply[key].tensor({steps, n});
    for (Index t = 0; t < steps; ++t) means.emplace_back(numbers.segment(t * n, n));
  };
  const auto read_covs = [&](const char* key, std::vector<Matrix>& covs) {
    const Vector numbers = reply[key].tensor({steps, n, n});
    for (Index t = 0; t < steps; ++t) {
      covs.emplace_back(numbers.segment(t * n * n, n * n).reshaped(n, n).transpose());
    }
  };
  const auto given = [&](const char* key) { return reply.has(key) && !reply[key].is_null(); };
  read_means("means", answer.means);
  read_covs("covs", answer.covs);
  if (reply.has("loglik")) answer.loglik = reply["loglik"].tensor({})[0];
  if (given("smoothed_means")) read_means("smoothed_means", answer.smoothed_means);
  if (given("smoothed_covs")) read_covs("smoothed_covs", answer.smoothed_covs);
  return answer;
}

Matrix read_reply(const JsonValue& reply, const AnalysisProblem& problem) {
  return reply["members"]
      .tensor({problem.members.cols(), problem.members.rows()})
      .reshaped(problem.members.rows(), problem.members.cols());
}

double read_reply(const JsonValue& reply, const DistanceProblem& /*problem*/) {
  return reply["distance"].tensor({})[0];
}

}  // namespace bayescheck::protocol
