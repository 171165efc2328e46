#pragma once

#include <cstdint>
#include <span>

#include "io/study/read_cohort.hpp"

namespace driversweep::io {

/// Moves the calls of `rows` into the events and mutation records of `study`, and derives its alteration matrices from
/// those events. `sorted_indices` maps each gene number of `context` to its id in `study.genes`.
void add_alterations(const LoadContext& context, CohortRows rows, std::span<const std::uint32_t> sorted_indices,
                     Study& study);

}  // namespace driversweep::io
