#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "randomize/block_matrix.hpp"
#include "randomize/shuffles.hpp"

namespace driversweep::randomize {

/// `fixed_margins`: Curveball trades of blocks between the patients of each cancer type. The new carriers of a block
/// receive its observed lesions of that type in random order.
[[nodiscard]] LesionTargets trade_blocks(const BlockMatrix& matrix, std::span<const std::string> type_names,
                                         std::uint64_t seed, std::uint32_t replicate);

/// `frequency_shuffle`, before the genes are relabelled by `source`: each patient redraws its blocks in proportion to
/// their frequencies, and receives a random observed lesion of each.
[[nodiscard]] LesionTargets redraw_blocks(const BlockMatrix& matrix, const Relabelling& source, RandomStream& random);

}  // namespace driversweep::randomize
