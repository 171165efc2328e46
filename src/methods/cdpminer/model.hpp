#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/method.hpp"
#include "methods/cdpminer/ensemble.hpp"
#include "methods/cdpminer/multiplex.hpp"
#include "methods/cdpminer/overlap.hpp"
#include "methods/cdpminer/pair_choice.hpp"
#include "methods/cdpminer/selection.hpp"

namespace driversweep::methods::cdpminer {

/// The state that CDPMiner derives from the observed dataset and reuses for every replicate.
struct Model {
  Model(const Study& study, const Dataset& dataset, const Options& options);

  /// Returns the network that the embedding reconstructs; only P if the embedding is ablated.
  [[nodiscard]] Multiplex build_multiplex(const Study& study, const Dataset& dataset) const;
  /// Names the chosen `pairs` and splits their weights into terms. `title` names the method in notes.
  [[nodiscard]] Result make_result(std::string_view title, std::span<const Pair> pairs, const PairTable& link_terms,
                                   const DriverScores& scores, const ChoiceOptions& options,
                                   PairCorrelations& correlations) const;
  /// False with fewer than two pathways, in which case training and pair selection are skipped.
  [[nodiscard]] bool has_pairs() const { return pathway_names.size() >= 2; }

  Ablation ablation;
  Selection selection;
  std::vector<std::string> pathway_names;  ///< Names of the selected pathways.
  Overlap overlap;
  PairTable links;                     ///< P.
  std::optional<Ensemble> ensemble{};  ///< Set after training, if there is at least one start.
};

}  // namespace driversweep::methods::cdpminer
