#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "driversweep/core/event.hpp"
#include "io/text/table_head.hpp"

// Heuristics that detect gene cells from their syntax when no header identifies them.
namespace driversweep::io {

/// Whether `text` is in a short list of genes that occur in nearly every cancer study and never as a sample name or
/// note.
[[nodiscard]] bool is_well_known_gene(std::string_view text);
/// Whether two or more of `cells` are well-known genes.
[[nodiscard]] bool has_well_known_genes(const auto& cells) {
  return std::count_if(cells.begin(), cells.end(), is_well_known_gene) >= 2;
}

/// Whether `cell` has a space, a comma or a semicolon.
[[nodiscard]] inline bool may_be_list(std::string_view cell) {
  return std::ranges::any_of(cell, [](char c) { return c == ' ' || c == ',' || c == ';'; });
}
/// Strips the suffix from "EGFR(A)" or "PTEN(D)" and returns the direction that it marks, or nullopt if there is none.
[[nodiscard]] inline std::optional<EventKind> strip_copy_number_suffix(std::string_view& gene) {
  if (gene.size() < 3 || gene.back() != ')' || !is_in_token_list(gene.substr(gene.size() - 3), "(A) (D) (a) (d)"))
    return std::nullopt;
  const char direction = gene[gene.size() - 2];
  gene = trim_whitespace(gene.substr(0, gene.size() - 3));
  return direction == 'A' || direction == 'a' ? EventKind::amplification : EventKind::deletion;
}

/// Like strip_copy_number_suffix, but also accepts "EGFR_AMP" and "PTEN_DEL".
std::optional<EventKind> strip_event_suffix(std::string_view& gene);

/// Splits a gene list such as "TP53, KRAS". "MYC (A)", "APC # note", "2 Sep" and "[Not Available]" are not split.
[[nodiscard]] std::vector<std::string_view> split_genes(std::string_view cell);
/// Like split_genes, for a cell expected to contain one name: splits only if every token is a gene symbol.
[[nodiscard]] std::vector<std::string_view> split_symbols(std::string_view cell);

/// Returns the names in the cells of `row`; "TP53: MDM2, ATM" yields three. Valid for the lifetime of `row`.
[[nodiscard]] std::vector<std::string_view> extract_row_names(const HeadRow& row);
/// Whether all `names` have gene symbol syntax. Case is ignored if the first name is not in upper case.
[[nodiscard]] bool are_gene_symbols(std::span<const std::string_view> names);

}  // namespace driversweep::io
