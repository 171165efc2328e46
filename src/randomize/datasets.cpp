#include "driversweep/randomize/datasets.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/cohort_names.hpp"
#include "core/network_selection.hpp"
#include "randomize/block_shuffles.hpp"
#include "randomize/event_rows.hpp"
#include "randomize/gene_lists.hpp"
#include "randomize/measured_genes.hpp"
#include "randomize/shuffles.hpp"
#include "randomize/stratified_model.hpp"
#include "randomize/stratified_permutation.hpp"

namespace driversweep::randomize {
namespace {

constexpr std::size_t min_degree_bin_size = 20;
constexpr std::size_t swap_attempts_per_edge = 10;
constexpr double dropped_edge_fraction = 0.1;

/// A non-owning pointer to `value`, a member of the study, which outlives every dataset.
template <class T>
std::shared_ptr<const T> make_non_owning_pointer(const T& value) {
  return {std::shared_ptr<const T>{}, &value};
}

/// The heat of each gene: its score, or its frequency if `scores` is empty.
std::vector<double> compute_heat(const Cohort& cohort, std::span<const double> scores,
                                 const std::optional<Genes>& heat_genes) {
  std::vector<double> heat(cohort.get_gene_count());
  const auto assign_heat = [&](GeneId gene) {
    const double value = scores.empty() ? cohort.get_frequency(gene) : scores[to_index(gene)];
    heat[to_index(gene)] = std::isnan(value) ? 0 : value;
  };
  if (heat_genes)
    std::ranges::for_each(*heat_genes, assign_heat);
  else
    for (std::size_t gene = 0; gene < heat.size(); ++gene) assign_heat(to_gene_id(gene));
  return heat;
}

Relabelling shuffle_altered_genes(const Cohort& cohort, RandomStream& random) {
  const Genes altered =
      filter_genes(cohort.get_gene_count(), [&](GeneId gene) { return !cohort.altered[gene].empty(); });
  return shuffle_within_bins({&altered, 1}, cohort.get_gene_count(), random);
}

Relabelling shuffle_by_degree(const Study& study, const Network& network, RandomStream& random) {
  const Genes eligible_genes = find_sequenced_genes(study, network);
  return shuffle_within_bins(bin_by_degree(network, eligible_genes, min_degree_bin_size), network.get_gene_count(),
                             random);
}

}  // namespace

Dataset DatasetFactory::get_dataset(const DatasetKey& key) {
  Dataset dataset = get_observed_dataset(key);
  if (dataset.is_observed()) return dataset;
  if (cached_replicate_ && !depends_on_network(key.randomization)) {
    cached_replicate_->key.network = key.network;
    cached_replicate_->network = dataset.network;
    cached_replicate_->networks = dataset.networks;
  }
  if (!cached_replicate_ || cached_replicate_->key != key) {
    cached_replicate_.reset();
    randomize_dataset(dataset);
    cached_replicate_ = std::move(dataset);
  }
  return *cached_replicate_;
}

Dataset DatasetFactory::get_observed_dataset(const DatasetKey& key) {
  Dataset& cached = get_source(key).dataset;
  if (!cached.cohort) {
    const std::shared_ptr<const Cohort> all_samples =
        key.includes_hypermutated && !study_->hypermutated.names.empty()
            ? std::make_shared<Cohort>(concatenate_cohorts(study_->cohort, study_->hypermutated.cohort))
            : make_non_owning_pointer(study_->cohort);
    cached.observed_samples = list_cohort_samples(key.subcohort, *study_, key.includes_hypermutated);
    cached.cohort =
        key.subcohort ? std::make_shared<Cohort>(select_samples(*all_samples, cached.observed_samples)) : all_samples;
    cached.observed_cohort = cached.cohort;
    cached.event_samples =
        std::make_shared<EventSamples>(get_event_samples(*study_, *cached.cohort, cached.observed_samples));
    cached.heat = compute_heat(*cached.cohort, study_->gene_scores, study_->heat_genes);
  }
  Dataset dataset = cached;
  dataset.key = key;
  dataset.networks = select_networks(key.network, *study_);
  if (key.network == combined_networks) {
    if (!combined_network_) combined_network_ = unite_networks(dataset.networks, study_->genes.size());
    dataset.network = combined_network_;
  } else if (!dataset.networks.empty()) {
    dataset.network = dataset.networks.front();
  }
  return dataset;
}

const StratifiedModel& DatasetFactory::get_stratified_model(const Dataset& dataset) {
  auto& model = get_source(dataset.key).model;
  if (!model) model = std::make_shared<StratifiedModel>(*study_, dataset);
  return *model;
}

const StratifiedPermutation& DatasetFactory::get_permutation(const Dataset& dataset) {
  const StratifiedModel& model = get_stratified_model(dataset);
  auto& permutation = get_source(dataset.key).permutation;
  if (!permutation) permutation = std::make_shared<StratifiedPermutation>(model.matrix, model.strata);
  return *permutation;
}

void DatasetFactory::randomize_dataset(Dataset& dataset) {
  RandomStream random{seed_, get_name(dataset.key.randomization), dataset.key.replicate};
  const Cohort& cohort = *dataset.observed_cohort;
  const auto replace_cohort = [&](Cohort replicate, std::span<const double> scores) {
    dataset.heat = compute_heat(replicate, scores, study_->heat_genes);
    dataset.cohort = std::make_shared<Cohort>(std::move(replicate));
  };
  const auto move_lesions = [&](const LesionTargets& targets) {
    const BlockMatrix& matrix = get_stratified_model(dataset).matrix;
    dataset.event_samples = std::make_shared<EventSamples>(matrix.move_lesions(targets));
    return Cohort{unite_events(matrix.get_events_by_gene(), *dataset.event_samples), cohort.cancer_type};
  };
  const auto relabel_genes = [&](const Cohort& replicate) {
    replace_cohort(apply_relabelling(replicate, dataset.source_genes),
                   apply_relabelling(study_->gene_scores, dataset.source_genes));
  };
  const auto replace_networks = [&](auto randomize_network) {
    for (auto& network : dataset.networks) network = std::make_shared<Network>(randomize_network(*network));
    dataset.network = unite_networks(dataset.networks, cohort.get_gene_count());
  };
  switch (dataset.key.randomization) {
    case Randomization::none:
      break;
    case Randomization::stratified_permutation:
      replace_cohort(move_lesions(get_permutation(dataset).draw_targets(random)), study_->gene_scores);
      break;
    case Randomization::frequency_shuffle:
      dataset.source_genes = shuffle_altered_genes(cohort, random);
      relabel_genes(move_lesions(redraw_blocks(get_stratified_model(dataset).matrix, dataset.source_genes, random)));
      break;
    case Randomization::fixed_margins:
      replace_cohort(move_lesions(trade_blocks(get_stratified_model(dataset).matrix, study_->cancer_types, seed_,
                                               dataset.key.replicate)),
                     study_->gene_scores);
      break;
    case Randomization::relabel_genes:
      dataset.source_genes = shuffle_by_degree(*study_, *dataset.network, random);
      relabel_genes(cohort);
      break;
    case Randomization::rewire_network:
      replace_networks([&](const Network& network) { return rewire_edges(network, swap_attempts_per_edge, random); });
      break;
    case Randomization::bootstrap:
      dataset.source_samples = resample_patients({*study_, dataset.observed_samples}, random);
      dataset.event_samples =
          std::make_shared<EventSamples>(select_event_samples(*dataset.event_samples, dataset.source_samples));
      replace_cohort(select_samples(cohort, dataset.source_samples), study_->gene_scores);
      break;
    case Randomization::drop_edges:
      replace_networks([&](const Network& network) { return drop_edges(network, dropped_edge_fraction, random); });
      break;
  }
}

}  // namespace driversweep::randomize
