#pragma once

#include <optional>
#include <vector>

#include "driversweep/io/input_files.hpp"
#include "io/formats/input.hpp"
#include "io/study/study_directory.hpp"

namespace driversweep::io {

/// The retained samples and their calls. Samples are numbers in LoadContext::samples, sorted by name.
struct CohortRows {
  std::vector<std::uint32_t> samples;
  std::vector<std::uint32_t> hypermutated_samples;
  Calls calls;
  std::optional<Genes> panel;
  StudyDirectories study_directories;

  /// The samples in the order of their study ids.
  [[nodiscard]] std::vector<std::uint32_t> get_all_samples() const {
    std::vector<std::uint32_t> all_samples = samples;
    all_samples.append_range(hypermutated_samples);
    return all_samples;
  }
};

/// Reads all calls, then applies the sample inclusion rules and restricts genes to those assayed in every sample.
[[nodiscard]] CohortRows read_cohort(LoadContext& context, const CohortFiles& files, bool keeps_records);

}  // namespace driversweep::io
