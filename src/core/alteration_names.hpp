#pragma once

#include <array>
#include <string_view>

// The names that tables use for enumerators, in the order of the enumerators.
namespace driversweep {

/// By EventKind.
inline constexpr std::array<std::string_view, 5> event_kind_names{"mutation", "amplification", "deletion",
                                                                  "copy_number", "fusion"};

/// By VariantClass.
inline constexpr std::array<std::string_view, 9> variant_class_names{
    "unknown", "silent", "missense", "in_frame", "nonsense", "frameshift", "splice_site", "nonstop", "start_loss"};

}  // namespace driversweep
