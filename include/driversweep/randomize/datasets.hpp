#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "driversweep/core/dataset.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::randomize {

struct StratifiedModel;
class StratifiedPermutation;

/// All randomizations except `none`.
[[nodiscard]] inline std::vector<Randomization> list_randomizations() {
  using enum Randomization;
  return {stratified_permutation, frequency_shuffle, fixed_margins, relabel_genes,
          rewire_network,         bootstrap,         drop_edges};
}

/// Creates the dataset of any task deterministically from the study and the seed.
class DatasetFactory {
 public:
  /// `study` must outlive the factory and every dataset that it returns.
  DatasetFactory(const Study& study, std::uint64_t seed) : study_{&study}, seed_{seed} {}

  /// Caches the most recent replicate, so consecutive calls with the same `key` generate it once.
  [[nodiscard]] Dataset get_dataset(const DatasetKey& key);

  /// The blocks and strata of the observed cohort of `dataset`, built on first use. Valid for the factory's lifetime.
  [[nodiscard]] const StratifiedModel& get_stratified_model(const Dataset& dataset);

  [[nodiscard]] const Study& get_study() const { return *study_; }
  [[nodiscard]] std::uint64_t get_seed() const { return seed_; }

 private:
  /// An observed dataset, and the structures that its null models share, which are built on first use.
  struct Source {
    Dataset dataset;
    std::shared_ptr<const StratifiedModel> model;
    std::shared_ptr<const StratifiedPermutation> permutation;
  };

  [[nodiscard]] Source& get_source(const DatasetKey& key) {
    return sources_[{key.subcohort, key.includes_hypermutated}];
  }
  [[nodiscard]] const StratifiedPermutation& get_permutation(const Dataset& dataset);
  [[nodiscard]] Dataset get_observed_dataset(const DatasetKey& key);
  void randomize_dataset(Dataset& dataset);

  const Study* study_;
  std::uint64_t seed_;
  /// Keyed by DatasetKey::subcohort and DatasetKey::includes_hypermutated.
  std::map<std::pair<std::optional<std::int32_t>, bool>, Source> sources_;
  std::shared_ptr<const Network> combined_network_;
  std::optional<Dataset> cached_replicate_;
};

}  // namespace driversweep::randomize
