#include <bayescheck/check/engine/residuals.hpp>
#include <bayescheck/core/dense.hpp>

namespace bayescheck::judging {

Residuals::Residuals(Layout& layout, const std::string& prefix) {
  constexpr Index most = 16;
  for (const Part& part : layout.parts) {
    if (part.first >= layout.parameters) break;
    if (layout.parameters > most) parts_.push_back(part);
    for (Index i = part.first; i < part.first + part.size && layout.parameters <= most; ++i) {
      parts_.push_back({layout.names[i], i, 1});
    }
  }
  // Hyperparameters are the smallest.
  std::ranges::stable_sort(parts_, {}, &Part::size);
  if (std::ssize(parts_) > 2 * most) parts_.erase(parts_.begin() + most, parts_.end() - most);
  if (parts_.size() == 1) parts_.clear();
  for (const Part& part : parts_) {
    layout.names.push_back(prefix + (part.size > 1 ? "the average " : "") + part.name +
                           " less its prediction from the others");
  }
  centre_ = Vector::Zero(std::ssize(parts_));
  weights_ = Matrix::Zero(centre_.size(), centre_.size());
}

Matrix Residuals::means_of_parts(const Matrix& table) const {
  Matrix means(centre_.size(), table.cols());
  for (Index k = 0; k < means.rows(); ++k) {
    means.row(k) = table.middleRows(parts_[k].first, parts_[k].size).colwise().mean();
  }
  return means;
}

// For rows z of unit length and P = (z·zᵀ)⁻¹, residual i is (P·z)ᵢ/Pᵢᵢ, and has the length 1/√Pᵢᵢ.
void Residuals::fit(const Matrix& prior_draws, double rounding) {
  if (parts_.empty()) return;
  const Matrix means = means_of_parts(prior_draws);
  const Vector centre = means.rowwise().mean();
  const Matrix centred = means.colwise() - centre;
  const Eigen::ArrayXd lengths = centred.rowwise().stableNorm();
  const Eigen::ArrayXd noise = 100 * rounding * means.rowwise().stableNorm();
  const Vector scales = (lengths > noise).select(lengths.inverse(), 0);
  if (!centred.allFinite() || !scales.allFinite()) return;
  const Svd svd = thin_svd(scales.asDiagonal() * centred);
  const Matrix root = svd.u * svd.values.cwiseMax(rounding).cwiseInverse().asDiagonal();
  const Matrix precision = product(root, root.transpose());
  centre_ = centre;
  for (Index i = 0; i < centre.size(); ++i) {
    const double share = 1 / std::sqrt(precision(i, i));
    if (share * lengths[i] <= noise[i] || share > 0.7) continue;
    weights_.row(i) =
        precision.row(i).cwiseProduct(scales.transpose()) * square(share) * lengths[i];
  }
}

Matrix Residuals::appended_to(const Matrix& table) const {
  if (parts_.empty()) return table;
  const Matrix residuals = product(weights_, means_of_parts(table).colwise() - centre_);
  Matrix all(table.rows() + residuals.rows(), table.cols());
  all << table, residuals.array().isFinite().select(residuals, 0);
  return all;
}

}  // namespace bayescheck::judging
