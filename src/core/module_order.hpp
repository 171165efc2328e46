#pragma once

#include "driversweep/core/ids.hpp"

namespace driversweep {

/// The sort order of modules: by descending size, then lexicographically by gene id.
[[nodiscard]] inline bool compare_modules(const Genes& a, const Genes& b) {
  return a.size() != b.size() ? a.size() > b.size() : a < b;
}

}  // namespace driversweep
