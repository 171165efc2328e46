#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/formats/input.hpp"
#include "io/formats/mutations/calls.hpp"
#include "io/formats/read_clinical.hpp"
#include "io/study/panels.hpp"

namespace driversweep::io {

/// The contents of cBioPortal study directories other than calls.
struct StudyDirectories {
  std::vector<Source> sample_tables;
  std::vector<Source> patient_tables;
  SampleMap<std::uint32_t> patient_by_sample;
  Panels panels;
};

/// Adds the mutations, discrete copy number and fusions in the directory `source` to `calls`, and other data to
/// `directories`. Returns false, having read nothing, if it is not a cBioPortal study.
bool read_study_directory(LoadContext& context, const Source& source, Calls& calls, StudyDirectories& directories);

}  // namespace driversweep::io
