#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::analysis {

inline constexpr std::size_t default_interaction_gene_count = 50;
inline constexpr std::size_t max_interaction_gene_count = 2000;

struct InteractionOptions {
  /// If unset: all of Study::heat_genes if it has at most `max_interaction_gene_count`, else the default count.
  std::optional<std::size_t> top_gene_count{};
  std::vector<std::optional<std::int32_t>> cohorts{std::nullopt};  ///< Values of DatasetKey::subcohort.
};

struct Interactions {
  /// By cohort: the significant exclusive pairs, then all others, each in ascending order of p. It has no columns if no
  /// cohort has two altered genes.
  Table table;
  std::vector<std::string> notes;  ///< For the user: what was tested and what was left out.
};

/// Tests each pair of the most often altered genes of each cohort for exclusivity and co-occurrence. Throws InputError
/// if `options.top_gene_count` is not in [2, max_interaction_gene_count].
[[nodiscard]] Interactions test_interactions(const Study& study, const InteractionOptions& options = {});

}  // namespace driversweep::analysis
