#include "randomize/patients.hpp"

#include <unordered_map>

namespace driversweep::randomize {

Patients::Patients(const Study& study, std::span<const SampleId> study_samples) {
  std::unordered_map<std::size_t, SampleId> patient_by_index;
  SparseRows<SampleId, SampleId> patient_rows;
  for (const SampleId sample : study_samples) {
    const std::size_t index = study.patients.empty() ? to_index(sample) : study.patients[to_index(sample)];
    const SampleId patient = patient_by_index.try_emplace(index, to_sample_id(patient_by_index.size())).first->second;
    patient_rows.push_row({&patient, 1});
  }
  samples = patient_rows.get_transpose(patient_by_index.size());
  patient_by_sample = std::move(patient_rows.entries);
}

std::vector<SampleId> resample_patients(const Patients& patients, RandomStream& random) {
  std::vector<SampleId> samples;
  for (std::size_t draw = 0; draw < patients.size(); ++draw)
    samples.append_range(patients.samples[to_sample_id(random.draw_below(patients.size()))]);
  return samples;
}

}  // namespace driversweep::randomize
