#pragma once

#include <vector>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// GMT, a table of pathways and genes, or a table of pathway edges. Sorted by name; genes and edges may repeat.
[[nodiscard]] std::vector<Pathway> read_gene_sets(LoadContext& context, const Source& source);

/// GMT, or one module a line, in the file's order.
[[nodiscard]] std::vector<Pathway> read_modules(LoadContext& context, const Source& source);

/// Reads edges between pathway names. `pathways` must be sorted by name.
[[nodiscard]] Relation read_pathway_network(LoadContext& context, const Source& source,
                                            std::span<const Pathway> pathways);

}  // namespace driversweep::io
