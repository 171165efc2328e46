#pragma once

#include <algorithm>

#include "driversweep/core/study.hpp"

namespace driversweep {

/// True if most non-silent records of Study::mutations have a variant class.
[[nodiscard]] inline bool has_variant_classes(const Study& study) {
  const auto count_records = [&](VariantClass variant_class) {
    return std::ranges::count(study.mutations, variant_class, &Mutation::variant_class);
  };
  return 2 * count_records(VariantClass::unknown) < std::ssize(study.mutations) - count_records(VariantClass::silent);
}

}  // namespace driversweep
