#include "io/formats/gene_cells.hpp"

#include "io/study/name_rules.hpp"

namespace driversweep::io {

bool is_well_known_gene(std::string_view text) {
  constexpr std::string_view genes =
      "TP53 KRAS NRAS HRAS BRAF PIK3CA PTEN EGFR ERBB2 CDKN2A CDK4 CCND1 MDM2 ARID1A KMT2D CTNNB1 IDH1 FBXW7 SMAD4 "
      "NOTCH1 DNMT3A FLT3 NPM1 BRCA1 BRCA2 AKT1 STK11 VHL RB1 NF1 MYC TTN MUC16 A1BG A2M";
  return is_in_token_list(to_upper_case(strip_quotes(text)), genes);
}

std::optional<EventKind> strip_event_suffix(std::string_view& gene) {
  constexpr std::size_t suffix_length = 4;
  if (gene.size() <= suffix_length || gene[gene.size() - suffix_length] != '_') return strip_copy_number_suffix(gene);
  const std::string suffix = to_upper_case(gene.substr(gene.size() - suffix_length));
  if (suffix != "_AMP" && suffix != "_DEL") return strip_copy_number_suffix(gene);
  gene.remove_suffix(suffix_length);
  return suffix == "_AMP" ? EventKind::amplification : EventKind::deletion;
}

std::vector<std::string_view> split_genes(std::string_view cell) {
  const bool is_quoted = cell.find_first_of("'\"") != std::string_view::npos;
  if (!may_be_list(cell) || (is_missing(cell) && !is_quoted) || is_date(cell)) return {cell};
  std::vector<std::string_view> genes;
  for (const std::string_view token : split_tokens(cell.substr(0, cell.find(" #")), " ,;")) {
    if (token.starts_with('(') && !genes.empty())
      genes.back() = {genes.back().begin(), token.end()};
    else
      genes.push_back(token);
  }
  return genes;
}

std::vector<std::string_view> split_symbols(std::string_view cell) {
  auto genes = split_genes(cell);
  return genes.size() > 1 && std::ranges::all_of(genes, is_gene_symbol) ? genes : std::vector{cell};
}

std::vector<std::string_view> extract_row_names(const HeadRow& row) {
  std::vector<std::string_view> names;
  for (const std::string_view cell : row.cells) {
    const bool is_single_name = names.empty() && row.cells.size() > 1 && cell.find(": ") == std::string_view::npos;
    for (std::string_view name : is_single_name ? std::vector{cell} : split_genes(cell)) {
      if (name.ends_with(':')) name.remove_suffix(1);
      if (!name.empty()) names.push_back(name);
    }
  }
  return names;
}

bool are_gene_symbols(std::span<const std::string_view> names) {
  const bool should_ignore_case = !names.empty() && !is_gene_symbol(names.front()) && !is_date(names.front());
  return std::ranges::all_of(names, [&](std::string_view name) {
    return is_gene_symbol(name) || is_date(name) || (should_ignore_case && is_gene_symbol(to_upper_case(name)));
  });
}

}  // namespace driversweep::io
