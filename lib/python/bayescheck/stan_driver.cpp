// Stands in for CmdStan's main program. It reads tasks until its input ends. Each is a line of data
// in JSON, and then:
//
//     names        nothing; it prints the unconstrained parameters
//     unconstrain  a line of parameters in JSON
//     logp         a line with a count, and so many unconstrained points
//     gradient     the same
//
// Points and results are raw doubles. A point that throws gets NaN, and a line on standard error.

#include <cmath>
#include <iostream>
#include <memory>
#include <sstream>
#include <stan/io/json/json_data.hpp>
#include <stan/model/model_base.hpp>
#include <string>
#include <vector>

stan::model::model_base& new_model(stan::io::var_context& data, unsigned int seed,
                                   std::ostream* messages);

namespace {

using Model = std::unique_ptr<stan::model::model_base>;

std::string next_line() {
  std::string line;
  std::getline(std::cin, line);
  return line;
}

stan::json::json_data parsed(const std::string& line) {
  std::istringstream text(line);
  return stan::json::json_data(text);
}

void write(const Eigen::VectorXd& numbers) {
  std::cout.write(reinterpret_cast<const char*>(numbers.data()), sizeof(double) * numbers.size());
}

Eigen::VectorXd gradient_at(const Model& model, const Eigen::VectorXd& point) {
  const stan::math::nested_rev_autodiff scope;
  Eigen::Matrix<stan::math::var, Eigen::Dynamic, 1> x = point;
  model->log_prob_propto_jacobian(x, nullptr).grad();
  return x.adj();
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  const std::string task = argv[1];
  const Eigen::Index size = std::stol(argv[2]);
  long points = 0;
  for (std::string line; std::getline(std::cin, line);) {
    Model model;
    try {
      auto data = parsed(line);
      model.reset(&new_model(data, 1, nullptr));
    } catch (const std::exception&) {
      if (task != "logp") throw;  // else a datum has been swapped
    }
    Eigen::VectorXd point(size);
    if (task == "names") {
      std::vector<std::string> names;
      model->unconstrained_param_names(names, false, false);
      for (const std::string& name : names) std::cout << name << '\n';
    } else if (task == "unconstrain") {
      model->transform_inits(parsed(next_line()), point, nullptr);
      write(point);
    } else {
      for (long left = std::stol(next_line()); left > 0; --left, ++points) {
        std::cin.read(reinterpret_cast<char*>(point.data()), sizeof(double) * size);
        Eigen::VectorXd result = Eigen::VectorXd::Constant(task == "logp" ? 1 : size, NAN);
        try {
          if (task == "gradient") result = gradient_at(model, point);
          if (task == "logp" && model) result[0] = model->log_prob_jacobian(point, nullptr);
        } catch (const std::exception& error) {
          const std::string why = error.what();
          std::cerr << points << ' ' << why.substr(0, why.find('\n')) << '\n';
        }
        write(result);
      }
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
