#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "driversweep/core/ids.hpp"
#include "driversweep/core/sparse_rows.hpp"

namespace driversweep {

using Alterations = SparseRows<GeneId, SampleId>;

/// The gene-by-sample alteration matrix, with one row for every gene of the study.
struct Cohort {
  /// The `cancer_type` of a sample that is not in the cancer type table, or of all samples if there is no table.
  static constexpr std::int32_t no_type = -1;

  Alterations altered;                    ///< S_g: both point mutations and copy-number calls.
  std::vector<std::int32_t> cancer_type;  ///< For each sample, an index into Study::cancer_types.

  [[nodiscard]] std::size_t get_gene_count() const { return altered.get_row_count(); }
  [[nodiscard]] std::size_t get_sample_count() const { return cancer_type.size(); }

  /// CO(g), the fraction of samples in which `gene` is altered.
  [[nodiscard]] double get_frequency(GeneId gene) const {
    return static_cast<double>(altered[gene].size()) / static_cast<double>(get_sample_count());
  }

  bool operator==(const Cohort&) const = default;
  void serialize(auto& archive) { archive(altered, cancer_type); }
};

/// b_s: the number of altered genes in each sample.
[[nodiscard]] std::vector<std::uint32_t> compute_burdens(const Cohort& cohort);

/// The samples of `first`, followed by those of `second`. Both have the same genes.
[[nodiscard]] Cohort concatenate_cohorts(const Cohort& first, const Cohort& second);

/// The cohort whose sample i is `samples[i]`. A sample may be listed more than once.
[[nodiscard]] Cohort select_samples(const Cohort& cohort, std::span<const SampleId> samples);

}  // namespace driversweep
