#pragma once

#include <map>
#include <memory>
#include <optional>

#include "driversweep/core/dataset.hpp"
#include "driversweep/core/study.hpp"
#include "methods/driverwalk/evidence.hpp"

namespace driversweep::methods::driverwalk {

/// True for the observed data, and for the null models that only move alterations between samples. Those test how the
/// selected genes overlap, so their replicates keep the observed ranking.
[[nodiscard]] bool has_observed_ranking(const DatasetKey& key);

/// Computes the evidence of a study's datasets, always with the hypermutated samples. It caches that of each observed
/// cohort and of the last replicate.
class EvidenceSource {
 public:
  /// `study` must outlive this object.
  explicit EvidenceSource(const Study& study) : study_{&study} {}

  /// Equal pointers mean equal evidence.
  [[nodiscard]] std::shared_ptr<const Evidence> get_evidence(const Dataset& dataset);

 private:
  const Study* study_;
  std::map<std::optional<std::int32_t>, std::shared_ptr<const Evidence>> observed_by_subcohort_;
  DatasetKey replicate_key_;
  std::shared_ptr<const Evidence> replicate_evidence_;
};

}  // namespace driversweep::methods::driverwalk
