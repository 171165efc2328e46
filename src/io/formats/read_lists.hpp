#pragma once

#include <string>
#include <utility>
#include <vector>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// Returns the distinct `dictionary` indices of the names in a list: one per line, all on one line, or a table column.
/// The column is `column` if not empty, else the one that matches `keys`, else the first.
[[nodiscard]] std::vector<std::uint32_t> read_names(Input& input, NameDictionary& dictionary, std::string_view keys,
                                                    std::string_view column);

/// Like read_names, for gene-like symbols, of which a line may contain several.
[[nodiscard]] std::vector<std::uint32_t> read_symbols(Input& input, NameDictionary& dictionary, std::string_view keys,
                                                      std::string_view column);

[[nodiscard]] Genes read_gene_list(LoadContext& context, const Source& source, std::string_view column);

/// Reads (gene, heat) pairs; genes may repeat. A column of p- or q-values is converted to -log10.
[[nodiscard]] std::vector<std::pair<GeneId, double>> read_gene_scores(LoadContext& context, const Source& source,
                                                                      std::string_view column);

/// Reads an HGNC table. Must be called before any gene lookup.
[[nodiscard]] Aliases read_aliases(LoadContext& context, const Source& source);

}  // namespace driversweep::io
