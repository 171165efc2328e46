#pragma once

#include "driversweep/io/input_files.hpp"
#include "io/study/read_cohort.hpp"

namespace driversweep::io {

/// The patient of `sample` as an input names it, or else as its id implies; empty if unknown.
[[nodiscard]] std::string_view find_patient_name(const LoadContext& context, std::uint32_t sample);

/// Sets the samples, cancer types and survival of `study` from the user's tables, falling back to a study directory's.
void annotate_samples(LoadContext& context, const CohortFiles& files, const CohortRows& rows, Study& study);

/// Joins `matrices`, whose rows are already arranged, and matches their columns to the samples of `study`. The last
/// `normal_file_count` matrices contain only normal tissue.
[[nodiscard]] Expression make_expression(LoadContext& context, std::vector<Matrix> matrices,
                                         std::size_t normal_file_count, const Study& study);

}  // namespace driversweep::io
