#include "io/formats/set_collector.hpp"

#include <algorithm>

#include "io/formats/gene_cells.hpp"

namespace driversweep::io {

Pathway* SetCollector::find_or_add_set(std::string_view name) {
  const auto number = input_.resolve_name(names_, name);
  if (!number) return nullptr;
  if (*number == sets_.size()) sets_.push_back({names_.get_names()[*number], {}, {}});
  return &sets_[*number];
}

std::optional<GeneId> SetCollector::add_gene(Pathway& set, std::string_view name) {
  const auto gene = input_.resolve_gene(name);
  input_.check_limit(++member_count_, limits::max_edge_count, "genes in sets");
  if (gene) set.genes.push_back(*gene);
  return gene;
}

void SetCollector::add_genes(Pathway& set, std::string_view cell) {
  if (!may_be_list(cell)) {
    if (!cell.empty()) add_gene(set, cell);
    return;
  }
  auto genes = split_genes(cell);
  // Enrichr appends a weight to some genes, as in "TP53,1.0".
  if (genes.size() == 2 && !is_number(genes[0]) && is_number(genes[1])) genes.pop_back();
  for (const std::string_view gene : genes) add_gene(set, gene);
}

void SetCollector::add_cells(Pathway& set, std::size_t first, std::size_t end) {
  for (std::size_t column_index = first; column_index < std::min(end, input_.get_cells().size()); ++column_index)
    add_genes(set, input_[column_index]);
}

Genes SetCollector::get_member_genes() const {
  Genes genes;
  for (const Pathway& set : sets_) genes.insert(genes.end(), set.genes.begin(), set.genes.end());
  sort_unique(genes);
  return genes;
}

std::vector<Pathway> SetCollector::release_sets(std::string_view format) {
  input_.get_counter("{set|sets} dropped: no genes").add(std::erase_if(sets_, [](auto& set) {
    return set.genes.empty();
  }));
  if (sets_.empty())
    input_.reject_file("no set has a gene; give a name, a description and genes on each line, with tabs between");
  input_.finish(format);
  return std::move(sets_);
}

}  // namespace driversweep::io
