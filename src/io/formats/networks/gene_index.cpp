#include "io/formats/networks/gene_index.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <utility>

namespace driversweep::io {
namespace {

constexpr std::size_t not_a_node_number = ~std::size_t{0};

/// Accepts up to six digits without a leading zero, so that equal numbers are equal texts.
std::size_t parse_node_number(std::string_view key) {
  constexpr std::size_t max_digit_count = 6;
  if (key.empty() || key.size() > max_digit_count || key.front() == '0') return not_a_node_number;
  std::size_t number = 0;
  for (const char c : key) {
    if (!is_digit(c)) return not_a_node_number;
    number = 10 * number + static_cast<std::size_t>(c - '0');
  }
  return number;
}

}  // namespace

GeneIndex::GeneIndex(LoadContext& context, const Source& source)
    : file_name_{sanitize_text(std::filesystem::path{source.path}.filename().string())} {
  constexpr std::string_view id_keys = "stringproteinid proteinexternalid index id";
  const std::string gene_keys = std::string{columns::gene} + " name";
  Input input{context, source,
              [&](const HeadRow& row) { return row.find_column(gene_keys) && row.find_column(id_keys); }};
  std::size_t key_column = 0;
  std::size_t gene_column = 1;
  if (input.find_header([&](const HeadRow& row) { return row.cells.size() > 1 && row.find_column(gene_keys); })) {
    gene_column = *input.get_header().find_column(gene_keys);
    key_column = input.get_header().find_column(id_keys).value_or(gene_column == 0 ? 1 : 0);
  } else {
    input.skip_title();
    if (const HeadRow& row = input.get_head_rows().back(); is_number(row[1]) && !is_number(row[0]))
      std::swap(key_column, gene_column);
  }
  while (input.read_next_row()) {
    input.require_columns(std::max(key_column, gene_column) + 1);
    const std::string_view key = input[key_column];
    if (key.size() > limits::max_name_bytes) input.reject_row("the key is too long; check the separators");
    const GeneId gene = to_gene_id(input.resolve_number(context.genes, input[gene_column]));
    if (const GeneId previous_gene = std::exchange(find_or_add_entry(key), gene);
        previous_gene != no_key && previous_gene != gene)
      input.reject_row(std::format("the index gives {} a second gene; keep one line for it", sanitize_text(key)));
    input.check_limit(other_genes_.size(), limits::max_name_count, "genes");
  }
  input.finish("an index of genes");
}

GeneId& GeneIndex::find_or_add_entry(std::string_view key) {
  const std::size_t number = parse_node_number(key);
  auto& genes = number == not_a_node_number ? other_genes_ : genes_by_number_;
  const std::size_t index = number == not_a_node_number ? other_keys_.add(key) : number;
  if (index >= genes.size()) genes.resize(index + 1, no_key);
  return genes[index];
}

GeneId GeneIndex::find_gene(std::string_view key) const {
  if (const std::size_t number = parse_node_number(key); number != not_a_node_number)
    return number < genes_by_number_.size() ? genes_by_number_[number] : no_key;
  const std::uint32_t index = other_keys_.find_number(key);
  return index == no_number ? no_key : other_genes_[index];
}

}  // namespace driversweep::io
