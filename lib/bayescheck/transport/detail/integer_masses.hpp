#pragma once

#include <bayescheck/core/types.hpp>

#include <boost/multiprecision/cpp_int.hpp>

#include <array>
#include <optional>
#include <vector>

namespace bayescheck::exact {

using BigInteger = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                 boost::multiprecision::et_off>;

/// Two lists of positive integers with one sum.
struct IntegerMasses {
  std::array<std::vector<BigInteger>, 2> sides;
  BigInteger total;
  double rounding;  ///< a bound on the share of the total that is misplaced
};

/// In the exact proportions of the weights if their total then has at most `most_bits`, and rounded
/// to that many bits otherwise.
IntegerMasses integer_masses(const Vector& a, const Vector& b, std::optional<int> most_bits);

/// part/whole, for integers beyond the range of a double too.
double ratio(const BigInteger& part, const BigInteger& whole);

}  // namespace bayescheck::exact
