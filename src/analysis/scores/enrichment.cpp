#include "analysis/scores/enrichment.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numeric>
#include <string_view>
#include <tuple>
#include <utility>

#include "analysis/scores/reference_scores.hpp"

namespace driversweep::analysis {
namespace {

struct SignificanceLevel {
  double p;
  std::string_view suffix;
};
constexpr std::array<SignificanceLevel, 3> fraction_significance_levels{
    {{0.05, "_share_05"}, {0.01, "_share_01"}, {0.005, "_share_005"}}};

// A module overlaps hundreds of ontology terms in one gene each. Reporting all of them would dominate the output size.
constexpr std::size_t min_reported_set_count = 10;
constexpr double max_reported_q = 0.05;

}  // namespace

/// One library, restricted to the universe.
class Enrichment::Library {
 public:
  Library(const GeneSetLibrary& library, std::span<const std::uint8_t> in_universe,
          const Hypergeometric& hypergeometric)
      : library_{library},
        hypergeometric_{hypergeometric},
        universe_size_{static_cast<std::size_t>(std::ranges::count(in_universe, 1))},
        overlap_counts_(library.sets.size()),
        in_group_(in_universe.size()) {
    Genes retained_genes;
    for (const Pathway& set : library.sets) {
      retained_genes.clear();
      for (const GeneId gene : set.genes)
        if (in_universe[to_index(gene)] != 0) retained_genes.push_back(gene);
      genes_by_set_.push_row(retained_genes);
      if (!retained_genes.empty()) ++testable_set_count_;
    }
    sets_by_gene_ = genes_by_set_.get_transpose(in_universe.size());
  }

  /// Tests `genes` against every set, and appends the tests to report to `reported_tests` in ascending order of p.
  OverlapCounter test_group(const Genes& genes, std::vector<Test>& reported_tests) {
    find_overlaps(genes);
    const std::vector<double> q = compute_q_values(p_values_, testable_set_count_);
    OverlapCounter counter{.set_count = overlaps_.size()};
    for (std::size_t level = 0; level < fraction_significance_levels.size(); ++level)
      counter.significant_counts[level] =
          std::ranges::lower_bound(p_values_, fraction_significance_levels[level].p) - p_values_.begin();

    const std::size_t significant_count = std::ranges::upper_bound(q, max_reported_q) - q.begin();
    const std::size_t count = std::min(std::max(significant_count, min_reported_set_count), overlaps_.size());
    break_ties_by_name(count);
    reported_tests.reserve(reported_tests.size() + count);
    for (const GeneId gene : genes) in_group_[to_index(gene)] = 1;
    for (std::size_t index = 0; index < count; ++index) reported_tests.push_back(make_test(overlaps_[index], q[index]));
    for (const GeneId gene : genes) in_group_[to_index(gene)] = 0;
    return counter;
  }

 private:
  enum class SetId : std::uint32_t {};

  struct Overlap {
    double p;
    SetId set;
    std::uint32_t size;
  };

  /// Groups of equal size repeat the same few arguments, so p-values are cached for the last `group_size`.
  double get_p_value(std::size_t overlap_size, std::size_t set_size, std::size_t group_size) {
    if (std::exchange(cached_group_size_, group_size) != group_size) p_value_cache_.clear();
    if (overlap_size >= p_value_cache_.size()) p_value_cache_.resize(overlap_size + 1);
    std::vector<double>& cached_p_values = p_value_cache_[overlap_size];
    if (set_size >= cached_p_values.size()) cached_p_values.resize(set_size + 1, missing_real);
    if (std::isnan(cached_p_values[set_size]))
      cached_p_values[set_size] = std::exp(hypergeometric_.compute_log_p(
          overlap_size, {.population_size = universe_size_, .marked_count = set_size, .draw_count = group_size}));
    return cached_p_values[set_size];
  }

  void find_overlaps(const Genes& genes) {
    overlaps_.clear();
    for (const GeneId gene : genes)
      for (const SetId set : sets_by_gene_[gene])
        if (overlap_counts_[to_index(set)]++ == 0) overlaps_.push_back({1, set, 0});
    for (auto& [p, set, size] : overlaps_) {
      size = std::exchange(overlap_counts_[to_index(set)], 0);
      p = get_p_value(size, genes_by_set_[set].size(), genes.size());
    }
    boost::sort::pdqsort_branchless(overlaps_.begin(), overlaps_.end(),
                                    [](const Overlap& a, const Overlap& b) { return a.p < b.p; });
    p_values_.resize(overlaps_.size());
    std::ranges::transform(overlaps_, p_values_.begin(), &Overlap::p);
  }

  /// Sorts overlaps with equal p by set name, for the first `count` overlaps.
  void break_ties_by_name(std::size_t count) {
    if (count == 0) return;
    const auto tied_overlaps =
        std::span{overlaps_}.first(std::ranges::upper_bound(p_values_, p_values_[count - 1]) - p_values_.begin());
    std::ranges::sort(tied_overlaps, {}, [&](const Overlap& overlap) {
      return std::tie(overlap.p, library_.sets[to_index(overlap.set)].name);
    });
  }

  [[nodiscard]] Test make_test(const Overlap& overlap, double q) const {
    const std::span<const GeneId> members = genes_by_set_[overlap.set];
    Genes common_genes(overlap.size);
    std::ranges::copy_if(members, common_genes.begin(), [&](GeneId gene) { return in_group_[to_index(gene)] != 0; });
    return {&library_,
            &library_.sets[to_index(overlap.set)],
            to_integer(members.size()),
            overlap.p,
            q,
            std::move(common_genes)};
  }

  const GeneSetLibrary& library_;
  const Hypergeometric& hypergeometric_;
  std::size_t universe_size_;
  std::size_t testable_set_count_ = 0;
  SparseRows<SetId, GeneId> genes_by_set_;
  SparseRows<GeneId, SetId> sets_by_gene_;
  std::vector<std::uint32_t> overlap_counts_;  ///< For each set; all 0 between calls.
  std::vector<Overlap> overlaps_;              ///< Those of the last group, by ascending p.
  std::vector<double> p_values_;               ///< Parallel to `overlaps_`.
  std::vector<std::uint8_t> in_group_;         ///< For each gene; all 0 between calls.
  std::size_t cached_group_size_ = 0;
  std::vector<std::vector<double>> p_value_cache_;  ///< By overlap size, then by set size.
};

Enrichment::Enrichment(const Study& study, const Genes& universe, const Hypergeometric& hypergeometric,
                       std::span<const Genes* const> groups)
    : libraries_{study.gene_sets}, reported_tests_(groups.size()) {
  const std::vector<std::uint8_t> in_universe = make_membership_mask(universe, study.genes.size());
  std::vector<std::size_t> groups_by_size(groups.size());
  std::iota(groups_by_size.begin(), groups_by_size.end(), 0);
  std::ranges::sort(groups_by_size, {}, [&](std::size_t group) { return groups[group]->size(); });
  for (const GeneSetLibrary& sets : libraries_) {
    Library library{sets, in_universe, hypergeometric};
    std::vector<OverlapCounter>& counters = counters_.emplace_back(groups.size());
    for (const std::size_t group : groups_by_size)
      counters[group] = library.test_group(*groups[group], reported_tests_[group]);
  }
}

void Enrichment::write_fractions(PointScores& point, std::size_t library_index) const {
  const std::string& name = libraries_[library_index].name;
  const std::vector<OverlapCounter>& counters = counters_[library_index];
  const auto compute_set_fraction = [](std::size_t significant_count, std::size_t set_count) {
    return set_count == 0 ? missing_real : compute_fraction(significant_count, set_count);
  };
  point.add_group_column(name + "_sets", [&](std::uint32_t group) { return to_integer(counters[group].set_count); });
  for (std::size_t level = 0; level < fraction_significance_levels.size(); ++level) {
    const std::string column = name + std::string{fraction_significance_levels[level].suffix};
    point.add_group_column(column, [&](std::uint32_t group) {
      return compute_set_fraction(counters[group].significant_counts[level], counters[group].set_count);
    });
    std::size_t significant_count = 0;
    std::size_t set_count = 0;
    for (const std::uint32_t group : point.groups) {
      significant_count += counters[group].significant_counts[level];
      set_count += counters[group].set_count;
    }
    point.cells.emplace_back(column, compute_set_fraction(significant_count, set_count));
  }
}

void Enrichment::write(PointScores& point) const {
  for (std::size_t library_index = 0; library_index < libraries_.size(); ++library_index)
    write_fractions(point, library_index);
  TestRows<Test> rows{point, [&](std::uint32_t group) { return std::span{reported_tests_[group]}; }};
  rows.add_column("library", [](const Test& test) { return test.library->name; });
  rows.add_column("gene_set", [](const Test& test) { return test.set->name; });
  rows.add_column("set_size", &Test::set_size);
  rows.add_column("overlap", [](const Test& test) { return to_integer(test.genes.size()); });
  rows.add_column("p", &Test::p);
  rows.add_column("q", &Test::q);
  rows.add_column("genes", &Test::genes);
  point.tables["enrichment"] = std::move(rows).to_table();
}

}  // namespace driversweep::analysis
