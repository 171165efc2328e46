#include "analysis/significance/gene_set_tests.hpp"

#include <cmath>
#include <format>
#include <ranges>
#include <utility>

#include "analysis/scores/group_measures.hpp"
#include "analysis/scores/hypothesis_tests.hpp"
#include "analysis/significance/null_statistics.hpp"
#include "core/cancellation.hpp"
#include "core/permutation_p.hpp"
#include "core/plural.hpp"

namespace driversweep::analysis {
namespace {

class GeneSetTester {
 public:
  GeneSetTester(randomize::DatasetFactory& dataset_factory, const Dataset& observed, std::span<const Pathway> sets,
                const std::function<void()>& on_replicate)
      : dataset_factory_{dataset_factory}, observed_{observed}, sets_{sets}, on_replicate_{on_replicate} {}

  void add_stratified_test(std::uint32_t replicate_count, std::vector<Column>& columns) {
    const randomize::StratifiedModel& model = dataset_factory_.get_stratified_model(observed_);
    StratifiedOverlaps observed_overlaps{model, *observed_.event_samples};
    std::vector<std::int64_t> overlaps;
    std::vector<double> expected_overlaps;
    for (const Pathway& set : sets_) {
      const Overlap overlap = observed_overlaps.compute_overlap(set.genes);
      overlaps.push_back(std::llround(overlap.observed));
      expected_overlaps.push_back(overlap.expected);
    }
    columns.push_back({"overlap", std::move(overlaps)});
    columns.push_back({"expected_overlap", std::move(expected_overlaps)});
    columns.push_back({"replicates", std::vector<std::int64_t>(sets_.size(), replicate_count)});
    add_p_and_q(Randomization::stratified_permutation, replicate_count, "", columns, [&](const Dataset& dataset) {
      StratifiedOverlaps dataset_overlaps{model, *dataset.event_samples};
      return transform_sets(
          [&](const Genes& genes) { return dataset_overlaps.compute_exclusivity(genes).log_bayes_factor; });
    });
  }

  void add_fixed_margins_test(std::uint32_t replicate_count, std::vector<Column>& columns) {
    const MarginModel model{*observed_.cohort};
    add_p_and_q(Randomization::fixed_margins, replicate_count, "_fixed_margins", columns, [&](const Dataset& dataset) {
      CoveredSampleFinder sample_finder{*dataset.cohort};
      return transform_sets([&](const Genes& genes) {
        return model.compute_exclusivity(*dataset.cohort, genes, sample_finder.find_samples(genes).size());
      });
    });
  }

 private:
  [[nodiscard]] std::vector<double> transform_sets(const std::function<double(const Genes&)>& compute_statistic) const {
    std::vector<double> statistics;
    statistics.reserve(sets_.size());
    for (const Pathway& set : sets_) statistics.push_back(compute_statistic(set.genes));
    return statistics;
  }

  void add_p_and_q(Randomization null_model, std::uint32_t replicate_count, const std::string& suffix,
                   std::vector<Column>& columns,
                   const std::function<std::vector<double>(const Dataset&)>& compute_statistics) {
    const std::vector<double> observed_statistics = compute_statistics(observed_);
    std::vector<std::size_t> exceedance_counts(sets_.size());
    DatasetKey key = observed_.key;
    key.randomization = null_model;
    for (key.replicate = 1; key.replicate <= replicate_count; ++key.replicate) {
      throw_if_cancelled();
      const std::vector<double> statistics = compute_statistics(dataset_factory_.get_dataset(key));
      for (std::size_t set = 0; set < sets_.size(); ++set)
        exceedance_counts[set] += is_at_least(statistics[set], observed_statistics[set]) ? 1 : 0;
      on_replicate_();
    }
    const auto compute_p = [&](std::size_t count) { return compute_permutation_p(count, replicate_count); };
    const auto p = exceedance_counts | std::views::transform(compute_p) | std::ranges::to<std::vector>();
    columns.push_back({"p" + suffix, p});
    columns.push_back({"q" + suffix, compute_q_values(p, p.size())});
  }

  randomize::DatasetFactory& dataset_factory_;
  const Dataset& observed_;
  std::span<const Pathway> sets_;
  const std::function<void()>& on_replicate_;
};

}  // namespace

std::vector<Column> test_gene_sets(randomize::DatasetFactory& dataset_factory, const Dataset& observed,
                                   std::span<const Pathway> sets, const ReplicateCounts& replicate_counts,
                                   const std::function<void()>& on_replicate) {
  GeneSetTester tester{dataset_factory, observed, sets, on_replicate};
  std::vector<Column> columns;
  if (const auto entry = replicate_counts.find(Randomization::stratified_permutation); entry != replicate_counts.end())
    tester.add_stratified_test(entry->second, columns);
  if (const auto entry = replicate_counts.find(Randomization::fixed_margins); entry != replicate_counts.end())
    tester.add_fixed_margins_test(entry->second, columns);
  return columns;
}

std::vector<std::string> describe_gene_set_tests(const ReplicateCounts& replicate_counts, std::size_t set_count) {
  std::vector<std::string> notes;
  const std::size_t sufficient_count = static_cast<std::size_t>(std::lround(1 / significance_level)) * set_count - 1;
  for (const auto& [randomization, count] : replicate_counts) {
    if (!tests_fixed_sets(randomization)) {
      notes.push_back(
          std::format("replicates.{} is not used: it applies to a method's choice of genes, and these sets are given",
                      get_name(randomization)));
      continue;
    }
    notes.emplace_back(randomization == Randomization::fixed_margins
                           ? "p_fixed_margins assumes that every gene follows burden, so it is too small for drivers; "
                             "the calibrated p comes from --replicates 999"
                           : "p tests each set's exclusivity as given. It is too small for a set that was chosen by "
                             "looking at this cohort");
    if (count < sufficient_count)
      notes.push_back(std::format(
          "With {} of {}, a single exclusive set among {} cannot reach q <= {}; that takes {} or more",
          format_count(count, "replicate"), get_name(randomization), set_count, significance_level, sufficient_count));
  }
  return notes;
}

}  // namespace driversweep::analysis
