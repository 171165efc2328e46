#include <algorithm>
#include <set>

#include "io/formats/gene_cells.hpp"
#include "io/formats/set_collector.hpp"
#include "io/formats/unread_cells.hpp"

namespace driversweep::io {
namespace {

/// A GMT description cell (the second column) that parses as gene symbols.
struct GmtDescriptionCell {
  std::string set_name;
  std::string text;
  bool is_description =
      false;  ///< True if `text` also occurs in the set's name or genes, as a description such as MYC may.
};

std::optional<GmtDescriptionCell> parse_description_cell(const Input& input, const Pathway& set) {
  const std::string_view text = input[1];
  const auto names = split_genes(text);
  if (names.empty() || !std::ranges::all_of(names, is_gene_symbol)) return std::nullopt;
  GmtDescriptionCell cell{set.name, std::string{text}, to_upper_case(set.name).find(text) != std::string::npos};
  for (std::size_t column_index = 2; column_index < input.get_cells().size(); ++column_index)
    cell.is_description = cell.is_description || input[column_index] == text;
  return cell;
}

/// Whether more than half of the `row_count` rows have a gene of `members` as their second cell, and not ids such as
/// C1, C2, C3.
bool are_descriptions_genes(std::span<const GmtDescriptionCell> cells, std::size_t row_count, const Genes& members,
                            const NameTable& names) {
  constexpr std::size_t min_gene_count = 4;
  std::set<std::string_view> stems;
  std::size_t match_count = 0;
  for (const GmtDescriptionCell& cell : cells) {
    const auto gene_index = names.find(cell.text);
    if (cell.is_description || !gene_index || !std::ranges::binary_search(members, to_gene_id(*gene_index))) continue;
    stems.insert(strip_trailing_digits(cell.text));
    ++match_count;
  }
  return 2 * match_count > row_count && stems.size() >= min_gene_count;
}

/// Whether `cell` is a space-separated GMT line: a name, "na" or a URL, and genes.
bool is_space_separated_set(std::string_view cell) {
  const auto tokens = split_tokens(cell);
  return tokens.size() > 2 && (equals_ignore_case(tokens[1], "na") || tokens[1].starts_with("http"));
}

/// GMX has the sets' names in its first row, and their descriptions in the second.
void reject_gmx(const Input& input) {
  const auto rows = input.get_head_rows();
  const auto is_description = [](const std::string& cell) { return is_missing(cell) || cell.starts_with("http"); };
  if (rows.size() > 2 && rows[1].cells.size() > 1 && std::ranges::all_of(rows[1].cells, is_description))
    input.reject_file("the sets are in columns, as in GMX; transpose the file, so that each line is a set");
}

}  // namespace

std::vector<Pathway> read_gmt(const LoadContext& context, Input& input) {
  reject_gmx(input);
  SetCollector sets{input};
  std::vector<GmtDescriptionCell> second_cells;
  UnreadCells descriptions{input};
  input.preserve_single_cell_rows();
  while (input.read_next_row()) {
    if (input.get_cells().size() == 1 && is_space_separated_set(input[0])) input.resplit_row();
    Pathway* set = sets.find_or_add_set(input[0]);
    if (set == nullptr) continue;
    sets.add_cells(*set, 2);
    if (auto cell = parse_description_cell(input, *set)) {
      // Ids such as C2 and C3 name collections, and also genes.
      if (!cell->is_description && strip_trailing_digits(cell->text).size() > 1) descriptions.add_cells(1, 2);
      second_cells.push_back(std::move(*cell));
    }
    input.check_limit(second_cells.size(), limits::max_edge_count, "genes in sets");
  }
  const std::size_t row_count = input.get_line_counts().row_count;
  if (2 * second_cells.size() <= row_count) return sets.release_sets("GMT");
  const Genes members = sets.get_member_genes();
  if (members.empty() || are_descriptions_genes(second_cells, row_count, members, context.genes.get_names())) {
    for (const GmtDescriptionCell& cell : second_cells) sets.add_genes(*sets.find_or_add_set(cell.set_name), cell.text);
    return sets.release_sets("GMT without descriptions");
  }
  descriptions.require_notes(
      "GMT's second cell is a description: insert na before it if it is a gene, or replace it with na if it is not");
  return sets.release_sets("GMT");
}

}  // namespace driversweep::io
