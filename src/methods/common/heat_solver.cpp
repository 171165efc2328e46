#include "methods/common/heat_solver.hpp"

#include "core/variant_classes.hpp"
#include "driversweep/core/error.hpp"
#include "methods/driverwalk/ranking.hpp"

namespace driversweep::methods {

Dataset HeatProvider::apply_heat(Dataset dataset, std::optional<HeatSource> source) {
  if (source != HeatSource::selection) return dataset;
  if (!evidence_ && !has_variant_classes(*study_))
    throw InputError{"heat = selection needs mutations with variant classes, and these have none"};
  if (auto evidence = evidence_source_.get_evidence(dataset); evidence != evidence_) {
    heat_.assign(evidence->genes.size(), 0);
    for (const driverwalk::RankedGene& gene : driverwalk::rank_genes(*evidence, {}))
      heat_[to_index(gene.gene)] = gene.posterior;
    evidence_ = std::move(evidence);
  }
  dataset.heat = heat_;
  return dataset;
}

bool has_selection_heat(const Settings& task) {
  return task.contains("heat") && task.get_choice("heat") == "selection";
}

}  // namespace driversweep::methods
