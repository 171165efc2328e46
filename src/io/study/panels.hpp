#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/formats/mutations/calls.hpp"
#include "io/formats/read_clinical.hpp"

namespace driversweep::io {

/// Which genes each sample was assayed for.
struct Panels {
  /// For each assay, the panel name of each sample. A sample without an entry was assayed for all genes.
  std::vector<SampleMap<std::string>> assays;
  std::map<std::string, Genes, std::less<>> genes;  ///< Only for panels that have a file.
};

/// Returns the intersection of the panels of `samples`, or nullopt if there are no panels. If the panels differ, drops
/// the calls in other genes: a gene not sequenced in some samples would appear mutually exclusive with other genes.
[[nodiscard]] std::optional<Genes> restrict_to_panels(LoadContext& context, const Panels& panels, Calls& calls,
                                                      std::span<const std::uint32_t> samples,
                                                      std::span<const std::uint32_t> hypermutated_samples);

}  // namespace driversweep::io
