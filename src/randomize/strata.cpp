#include "randomize/strata.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "randomize/burden_intervals.hpp"

namespace driversweep::randomize {
namespace {

/// The cancer type plus 1, so that Cohort::no_type is 0.
std::size_t get_type_index(const Cohort& carriers, SampleId patient) {
  return static_cast<std::size_t>(carriers.cancer_type[to_index(patient)]) + 1;
}

/// Returns false if a block has too few carriers for its dependence on burden to be estimated, or to matter.
bool is_frequent(double carrier_count, double patient_count) {
  return carrier_count >= std::clamp(0.05 * patient_count, 5.0, 25.0);
}

/// One Newton step of the logistic regression of a block on x = log(1 + the patient's other mutation lesions).
struct BurdenSlope {
  double score = 0;
  double information = 0;

  [[nodiscard]] double get_slope() const { return information > 1e-9 ? score / information : 0; }
};

/// Estimates BurdenSlope for the mutation blocks of a matrix, within each cancer type.
class BurdenRegression {
 public:
  BurdenRegression(const BlockMatrix& matrix, std::size_t type_count)
      : carriers_{matrix.get_carriers()},
        types_(type_count),
        log_counts_(carriers_.get_sample_count()),
        block_sums_(type_count) {
    for (std::size_t block = 0; block < carriers_.get_gene_count(); ++block)
      if (!matrix.is_copy_number(to_gene_id(block)))
        for (const SampleId patient : carriers_.altered[to_gene_id(block)])
          ++log_counts_[to_index(patient)].lesion_count;
    for (const auto [patient, counts] : std::views::enumerate(log_counts_)) {
      TypeSums& type = types_[get_type_index(carriers_, static_cast<SampleId>(patient))];
      const double log_count = counts.with_block = std::log1p(counts.lesion_count);
      counts.without_block = std::log(std::max(1.0, counts.lesion_count));
      ++type.patient_count;
      type.sum += log_count;
      type.square_sum += log_count * log_count;
    }
  }

  /// Calls `visit(type_index, is_frequent, slope)` for each cancer type in which `block` has a carrier.
  void for_each_slope(BlockId block, auto visit) {
    for (const SampleId patient : carriers_.altered[block]) {
      BlockSums& sums = block_sums_[get_type_index(carriers_, patient)];
      ++sums.carrier_count;
      sums.with_block += log_counts_[to_index(patient)].with_block;
      sums.without_block += log_counts_[to_index(patient)].without_block;
    }
    for (const SampleId patient : carriers_.altered[block]) {
      const std::size_t type_index = get_type_index(carriers_, patient);
      const BlockSums sums = std::exchange(block_sums_[type_index], {});
      if (sums.carrier_count == 0) continue;
      const TypeSums& type = types_[type_index];
      const double rate = sums.carrier_count / type.patient_count;
      visit(type_index, is_frequent(sums.carrier_count, type.patient_count),
            BurdenSlope{sums.without_block - rate * (type.sum - sums.with_block + sums.without_block),
                        rate * (1 - rate) * (type.square_sum - type.sum * type.sum / type.patient_count)});
    }
  }

 private:
  struct TypeSums {
    double patient_count = 0;
    double sum = 0;
    double square_sum = 0;
  };
  struct LogCounts {
    double lesion_count = 0;
    double with_block = 0;
    double without_block = 0;  ///< For a carrier.
  };
  struct BlockSums {
    double carrier_count = 0;
    double with_block = 0;
    double without_block = 0;
  };

  const Cohort& carriers_;
  std::vector<TypeSums> types_;
  std::vector<LogCounts> log_counts_;  ///< By patient.
  std::vector<BlockSums> block_sums_;  ///< By type; zero between calls.
};

/// By block and then by type: whether a mutation block is frequent, and its slope on burden is under half of the pooled
/// slope. The pooled slope is the reference because sampling noise in the counts attenuates all slopes.
std::vector<bool> find_independent_blocks(const BlockMatrix& matrix, std::size_t type_count) {
  constexpr double min_background_slope = 0.1;
  const std::size_t block_count = matrix.get_carriers().get_gene_count();
  BurdenRegression regression{matrix, type_count};
  std::vector<BurdenSlope> pooled_slopes(type_count);
  std::vector<std::tuple<std::size_t, std::size_t, double>> frequent_blocks;
  for (std::size_t block = 0; block < block_count; ++block) {
    if (matrix.is_copy_number(to_gene_id(block))) continue;
    regression.for_each_slope(to_gene_id(block), [&](std::size_t type, bool is_frequent_block, BurdenSlope slope) {
      pooled_slopes[type].score += slope.score;
      pooled_slopes[type].information += slope.information;
      if (is_frequent_block) frequent_blocks.emplace_back(block, type, slope.get_slope());
    });
  }
  std::vector<bool> is_independent(block_count * type_count);
  for (const auto& [block, type, slope] : frequent_blocks)
    is_independent[block * type_count + type] =
        slope < std::max(min_background_slope, pooled_slopes[type].get_slope() / 2);
  return is_independent;
}

}  // namespace

Strata::Strata(const BlockMatrix& matrix) : type_count_{1} {
  const Cohort& carriers = matrix.get_carriers();
  for (std::size_t patient = 0; patient < carriers.get_sample_count(); ++patient)
    type_count_ = std::max(type_count_, get_type_index(carriers, to_sample_id(patient)) + 1);
  is_independent_ = find_independent_blocks(matrix, type_count_);
  std::vector<std::uint32_t> burdens(2 * carriers.get_sample_count());  // Parallel to `stratum_by_patient_`.
  for (std::size_t block = 0; block < carriers.get_gene_count(); ++block)
    for (const SampleId patient : carriers.altered[to_gene_id(block)])
      if (!is_independent_[block * type_count_ + get_type_index(carriers, patient)])
        ++burdens[2 * to_index(patient) + (matrix.is_copy_number(to_gene_id(block)) ? 1 : 0)];
  assign_strata(matrix, burdens);
  find_conditioned_strata(matrix, burdens);
  compute_covariance_factors(matrix);
}

/// A stratum is an interval of width w in log(1 + burden). The variance left within it biases a z-score by a multiple
/// of w^2 sqrt(n), so w is proportional to n^(-1/4): 0.28 for 1,000 patients.
void Strata::assign_strata(const BlockMatrix& matrix, std::span<const std::uint32_t> burdens) {
  const Patients& patients = matrix.get_patients();
  const double width = compute_burden_interval_width(patients.size());
  std::map<std::tuple<std::size_t, bool, std::size_t, int>, StratumId> stratum_by_key;
  SparseRows<SampleId, StratumId> strata_by_patient;
  for (std::size_t index = 0; index < burdens.size(); ++index) {
    const SampleId patient = to_sample_id(index / 2);
    const std::size_t type = get_type_index(matrix.get_carriers(), patient);
    const int interval = burdens[index] == 0 ? -1 : static_cast<int>(std::log1p(burdens[index]) / width);
    const auto [entry, is_new] =
        stratum_by_key.try_emplace({type, patients.samples[patient].size() > 1, index % 2, interval},
                                   static_cast<StratumId>(stratum_by_key.size()));
    if (is_new) type_by_stratum_.push_back(type);
    stratum_by_patient_.push_back(entry->second);
    if (index % 2 == 1) strata_by_patient.push_row(std::span{stratum_by_patient_}.last(2));
  }
  patients_ = strata_by_patient.get_transpose(stratum_by_key.size());
}

/// The number of patients without any mutation says nothing about the genes: a MAF omits them, which makes drivers look
/// exclusive, and failed samples add to them, which makes drivers co-occur. So patients of burden 0 keep their counts.
/// The exception is a cancer type that lists such patients and in which most have burden 0, as in a table of a few
/// genes, where nothing would remain to test.
void Strata::find_conditioned_strata(const BlockMatrix& matrix, std::span<const std::uint32_t> burdens) {
  struct TypeCounts {
    std::size_t patient_count = 0;
    std::size_t zero_burden_count = 0;
    bool has_unmutated_patient = false;
  };
  const Cohort& carriers = matrix.get_carriers();
  std::vector<bool> is_mutated(carriers.get_sample_count());
  for (std::size_t block = 0; block < carriers.get_gene_count(); ++block)
    if (!matrix.is_copy_number(to_gene_id(block)))
      for (const SampleId patient : carriers.altered[to_gene_id(block)]) is_mutated[to_index(patient)] = true;
  std::vector<TypeCounts> types(type_count_);
  for (std::size_t patient = 0; patient < is_mutated.size(); ++patient) {
    TypeCounts& type = types[get_type_index(carriers, to_sample_id(patient))];
    ++type.patient_count;
    type.zero_burden_count += burdens[2 * patient] == 0 ? 1 : 0;
    type.has_unmutated_patient = type.has_unmutated_patient || !is_mutated[patient];
  }
  is_conditioned_.resize(size());
  for (const auto [stratum, burden] : std::views::zip(stratum_by_patient_, burdens)) {
    const TypeCounts& type = types[type_by_stratum_[to_index(stratum)]];
    is_conditioned_[to_index(stratum)] =
        burden == 0 && !(type.has_unmutated_patient && 2 * type.zero_burden_count > type.patient_count);
  }
}

void Strata::compute_covariance_factors(const BlockMatrix& matrix) {
  struct Sums {
    double block_count = 0;  ///< The lesions of the current block.
    double rate_sum = 0;
    double variance_sum = 0;
    double excess_overlap = 0;     ///< Over the pairs of blocks: observed minus that of independent blocks.
    double variance_products = 0;  ///< Over the pairs of blocks: n p (1 - p) q (1 - q).
  };
  std::vector<Sums> sums(size());
  std::vector<std::uint32_t> lesion_counts(stratum_by_patient_.size());
  const Cohort& carriers = matrix.get_carriers();
  for (const BlockId block : std::views::iota(0UZ, carriers.get_gene_count()) | std::views::transform(to_gene_id)) {
    const bool is_copy_number_block = matrix.is_copy_number(block);
    for (const SampleId patient : carriers.altered[block]) {
      const StratumId stratum = get_stratum(patient, is_copy_number_block);
      if (!is_background(block, stratum)) continue;
      Sums& sum = sums[to_index(stratum)];
      ++sum.block_count;
      sum.excess_overlap += lesion_counts[2 * to_index(patient) + (is_copy_number_block ? 1 : 0)]++;
    }
    for (const SampleId patient : carriers.altered[block]) {
      const StratumId stratum = get_stratum(patient, is_copy_number_block);
      Sums& sum = sums[to_index(stratum)];
      if (sum.block_count == 0) continue;
      const auto patient_count = static_cast<double>(patients_[stratum].size());
      const double rate = std::exchange(sum.block_count, 0) / patient_count;
      sum.excess_overlap -= patient_count * rate * sum.rate_sum;
      sum.variance_products += patient_count * rate * (1 - rate) * sum.variance_sum;
      sum.rate_sum += rate;
      sum.variance_sum += rate * (1 - rate);
    }
  }
  for (const Sums& sum : sums)
    covariance_factors_.push_back(sum.variance_products > 0 ? sum.excess_overlap / sum.variance_products : 0);
}

}  // namespace driversweep::randomize
