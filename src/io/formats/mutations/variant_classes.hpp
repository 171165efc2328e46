#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "driversweep/core/mutation.hpp"

namespace driversweep::io {

/// The meaning of a consequence term of the MAF standard, the Sequence Ontology, ANNOVAR, SnpEff or COSMIC.
struct Consequence {
  std::string_view maf_key;    ///< to_column_key of the equivalent Variant_Classification.
  VariantClass variant_class;  ///< `unknown` for a non-coding or unspecified change.
  bool changes_protein;
  std::uint8_t severity_rank = 0;  ///< 0 for the most severe consequence.
};

/// Returns the most severe of the terms in `text`, which `&`, `,`, `;`, `|` or `+` may join; nullopt if none is known.
[[nodiscard]] std::optional<Consequence> parse_consequence(std::string_view text);

/// Returns the Variant_Classification of a protein change such as "p.R175H" or "E746_A750del"; empty for other text.
[[nodiscard]] std::string_view classify_protein_change(std::string_view text);

}  // namespace driversweep::io
