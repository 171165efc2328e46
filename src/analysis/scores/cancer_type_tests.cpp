#include "analysis/scores/cancer_type_tests.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace driversweep::analysis {

CancerTypeTests::CancerTypeTests(const Study& study, const Dataset& dataset, const Hypergeometric& fisher,
                                 const randomize::BlockMatrix* matrix)
    : sample_types_{dataset.cohort->cancer_type},
      type_names_{study.cancer_types},
      fisher_{fisher},
      should_write_table_{matrix != nullptr},
      counts_(type_names_.size() + 1) {
  if (!study.patients.empty()) {
    const randomize::Patients patients{study, dataset.observed_samples};
    for (std::size_t index = 0; index < sample_types_.size(); ++index) {
      const SampleId sample = dataset.source_samples.empty() ? to_sample_id(index) : dataset.source_samples[index];
      if (patients.samples[patients.get_patient(sample)].front() != sample) sample_types_[index] = Cohort::no_type;
    }
  }
  for (const std::int32_t type : sample_types_) ++counts_[type - Cohort::no_type];
  typed_sample_count_ = sample_types_.size() - counts_.front();
  for (std::size_t index = 0; index < type_names_.size(); ++index)
    if (counts_[index + 1] > 0) types_.push_back({.index = index, .sample_count = counts_[index + 1]});
  if (types_.size() < 2)
    types_.clear();
  else if (matrix != nullptr)
    stratify_by_burden(*matrix);
}

/// A sample's decile is derived from the number of samples with a lower burden, so equal burdens get the same decile.
void CancerTypeTests::stratify_by_burden(const randomize::BlockMatrix& matrix) {
  const std::vector<std::uint32_t> patient_burdens = compute_burdens(matrix.get_carriers());
  std::vector<std::uint32_t> burden;
  burden.reserve(sample_types_.size());
  for (const SampleId patient : matrix.get_patients().patient_by_sample)
    burden.push_back(patient_burdens[to_index(patient)]);
  std::vector<std::vector<SampleId>> samples_by_type(type_names_.size());
  std::vector<std::size_t> lower_burden_counts(std::ranges::max(burden) + 2);
  for (std::size_t sample = 0; sample < sample_types_.size(); ++sample) {
    if (sample_types_[sample] == Cohort::no_type) continue;
    samples_by_type[sample_types_[sample]].push_back(to_sample_id(sample));
    ++lower_burden_counts[burden[sample] + 1];
  }
  std::partial_sum(lower_burden_counts.begin(), lower_burden_counts.end(), lower_burden_counts.begin());

  sample_deciles_.assign(sample_types_.size(), decile_count);
  for (const auto& samples : samples_by_type) {
    for (const SampleId sample : samples) {
      const std::size_t decile = decile_count * lower_burden_counts[burden[to_index(sample)]] / typed_sample_count_;
      sample_deciles_[to_index(sample)] = static_cast<std::uint8_t>(decile);
      ++decile_sizes_[decile];
    }
  }
  for (CancerTypeStatistics& type : types_) {
    const DecileArray counts = count_by_decile(samples_by_type[type.index]);
    for (std::size_t decile = 0; decile < decile_count; ++decile) {
      const double decile_size = decile_sizes_[decile];
      if (decile_size > 0) type.fraction[decile] = counts[decile] / decile_size;
      if (decile_size > 1)
        type.variance[decile] = type.fraction[decile] * (1 - type.fraction[decile]) / (decile_size - 1);
      if (decile_size > 2) type.skew[decile] = (1 - 2 * type.fraction[decile]) / (decile_size - 2);
    }
  }
}

CancerTypeTests::DecileArray CancerTypeTests::count_by_decile(std::span<const SampleId> samples) const {
  std::array<std::uint32_t, decile_count + 1> counts{};
  for (const SampleId sample : samples) ++counts[sample_deciles_[to_index(sample)]];
  DecileArray result;
  std::copy_n(counts.begin(), decile_count, result.begin());
  return result;
}

void CancerTypeTests::add(std::span<const SampleId> covered_samples) {
  if (types_.empty()) return;
  std::ranges::fill(counts_, 0);
  for (const SampleId sample : covered_samples) ++counts_[sample_types_[to_index(sample)] - Cohort::no_type];
  for (const CancerTypeStatistics& type : types_) {
    const HypergeometricParameters parameters{.population_size = typed_sample_count_,
                                              .marked_count = type.sample_count,
                                              .draw_count = covered_samples.size() - counts_.front()};
    log_fisher_p_.push_back(fisher_.compute_log_p(counts_[type.index + 1], parameters));
  }
  if (should_write_table_) add_stratified_tests(covered_samples);
}

/// With c of a decile's n samples covered, a type's count there has mean c f, variance
/// v = c (n - c) f (1 - f) / (n - 1), and third moment v (n - 2 c) (1 - 2 f) / (n - 2).
void CancerTypeTests::add_stratified_tests(std::span<const SampleId> covered_samples) {
  const DecileArray counts = count_by_decile(covered_samples);
  for (const CancerTypeStatistics& type : types_) {
    double expected = 0;
    double variance = 0;
    double third_moment = 0;
    for (std::size_t decile = 0; decile < decile_count; ++decile) {
      expected += counts[decile] * type.fraction[decile];
      const double uncovered_count = decile_sizes_[decile] - counts[decile];
      const double decile_variance = counts[decile] * uncovered_count * type.variance[decile];
      variance += decile_variance;
      third_moment += decile_variance * (uncovered_count - counts[decile]) * type.skew[decile];
    }
    const std::size_t count = counts_[type.index + 1];
    tests_.push_back({.type = &type,
                      .covered_count = to_integer(count),
                      .expected_count = expected,
                      .fisher_p = std::exp(log_fisher_p_[tests_.size()]),
                      .p = compute_mantel_haenszel_p(static_cast<double>(count) - expected, variance, third_moment)});
  }
}

/// The mean over `groups` of -log10 of each group's minimum q.
double CancerTypeTests::compute_ctss(std::span<const std::uint32_t> groups) const {
  if (groups.empty()) return missing_real;
  const std::size_t type_count = types_.size();
  std::vector<double> log_p;
  log_p.reserve(groups.size() * type_count);
  for (const std::uint32_t group : groups) {
    const auto row = std::span{log_fisher_p_}.subspan(group * type_count, type_count);
    log_p.insert(log_p.end(), row.begin(), row.end());
  }
  const std::vector<double> log_q = compute_log_q_values(log_p);
  double sum = 0;
  for (std::size_t offset = 0; offset < log_q.size(); offset += type_count)
    sum -= std::ranges::min(std::span{log_q}.subspan(offset, type_count));
  return sum / std::numbers::ln10 / static_cast<double>(groups.size());
}

void CancerTypeTests::write(PointScores& point) const {
  if (types_.empty()) return;
  point.cells.emplace_back("ctss", compute_ctss(point.groups));
  if (!should_write_table_) return;

  const std::size_t type_count = types_.size();
  TestRows<Test> rows{point,
                      [&](std::uint32_t group) { return std::span{tests_}.subspan(group * type_count, type_count); }};
  rows.add_column("cancer_type", [&](const Test& test) -> const std::string& { return type_names_[test.type->index]; });
  rows.add_column("samples", [](const Test& test) { return to_integer(test.type->sample_count); });
  rows.add_column("covered", &Test::covered_count);
  rows.add_column("expected", &Test::expected_count);
  rows.add_column("fisher_p", &Test::fisher_p);
  rows.add_column("p", &Test::p);
  rows.add_values("q", compute_q_values(rows.get_values(&Test::p), rows.get_tests().size()));
  point.tables["cancer_types"] = std::move(rows).to_table();
}

}  // namespace driversweep::analysis
