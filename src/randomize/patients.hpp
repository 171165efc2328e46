#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::randomize {

/// The samples of a cohort, grouped by patient. A patient's id is a SampleId, because it is a column of a Cohort in
/// which each patient occurs once. Patients are ordered by their first sample.
struct Patients {
  SparseRows<SampleId, SampleId> samples;  ///< One row for each patient.
  std::vector<SampleId> patient_by_sample;

  /// Sample i of the cohort has the id `study_samples[i]` in `study`. Without Study::patients, each sample is a
  /// patient.
  Patients(const Study& study, std::span<const SampleId> study_samples);

  [[nodiscard]] std::size_t size() const { return samples.get_row_count(); }
  [[nodiscard]] SampleId get_patient(SampleId sample) const { return patient_by_sample[to_index(sample)]; }
};

/// Draws `patients.size()` patients with replacement, and returns all their samples.
[[nodiscard]] std::vector<SampleId> resample_patients(const Patients& patients, RandomStream& random);

}  // namespace driversweep::randomize
