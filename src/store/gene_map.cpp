#include "store/gene_map.hpp"

namespace driversweep::store {

GeneMap::GeneMap(const GeneNames& source_names, const GeneNames& target_names) {
  target_ids_.reserve(source_names.size());
  std::size_t target_index = 0;
  for (const std::string& name : source_names.get_all()) {
    while (target_index < target_names.size() && target_names[to_gene_id(target_index)] < name) ++target_index;
    const bool is_present = target_index < target_names.size() && target_names[to_gene_id(target_index)] == name;
    is_identity_ = is_identity_ && is_present && target_index == target_ids_.size();
    target_ids_.push_back(is_present ? std::optional{to_gene_id(target_index++)} : std::nullopt);
  }
}

GeneId GeneMap::operator()(GeneId gene) const { return target_ids_.at(to_index(gene)).value(); }

Genes GeneMap::operator()(Genes genes) const {
  if (!is_identity_)
    for (GeneId& gene : genes) gene = (*this)(gene);
  return genes;
}

void GeneMap::apply(Tables& tables) const {
  if (is_identity_) return;
  for (auto& [name, table] : tables) {
    std::vector<Column> columns = std::move(table).take_columns();
    for (Column& column : columns)
      if (auto* gene_lists = std::get_if<std::vector<Genes>>(&column.values))
        for (Genes& genes : *gene_lists) genes = (*this)(std::move(genes));
    table = Table{std::move(columns)};
  }
}

}  // namespace driversweep::store
