#include "methods/cdpminer/multiplex.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace driversweep::methods::cdpminer {
namespace {

numerics::SparseMatrix make_gene_gene_matrix(const Network& network, const Selection& selection) {
  numerics::SparseMatrix matrix{selection.genes.size(), selection.genes.size()};
  for (std::size_t gene = 0; gene < matrix.row_count; ++gene)
    for (const GeneId neighbour : network.neighbours[selection.genes[gene]])
      if (const auto neighbour_index = selection.find_gene_index(neighbour)) matrix.add_entry(gene, *neighbour_index);
  return matrix;
}

numerics::SparseMatrix make_gene_pathway_matrix(const Selection& selection) {
  numerics::SparseMatrix matrix{selection.genes.size(), selection.pathways.size()};
  for (std::size_t pathway = 0; pathway < matrix.column_count; ++pathway)
    for (const Member& member : selection.pathways[pathway].members)
      matrix.add_entry(member.gene, pathway, static_cast<float>(member.importance));
  return matrix;
}

numerics::SparseMatrix make_pathway_pathway_matrix(const Selection& selection) {
  numerics::SparseMatrix matrix{selection.pathways.size(), selection.pathways.size()};
  for (const auto& [a, b] : selection.links) {
    matrix.add_entry(a, b);
    matrix.add_entry(b, a);
  }
  return matrix;
}

numerics::SparseMatrix make_rna_gene_matrix(const Rnas& rnas, const Selection& selection) {
  numerics::SparseMatrix matrix{rnas.names.size(), selection.genes.size()};
  for (const auto& [rna, gene] : rnas.genes)
    if (const auto gene_index = selection.find_gene_index(to_gene_id(gene))) matrix.add_entry(rna, *gene_index);
  return matrix;
}

/// The RNA-gene matrix times Â, divided by its maximum.
numerics::SparseMatrix make_rna_pathway_matrix(const numerics::SparseMatrix& targets, const Selection& selection) {
  std::vector<std::vector<std::uint32_t>> rnas_by_gene(targets.column_count);
  for (const numerics::Entry& entry : targets.entries) rnas_by_gene[entry.column].push_back(entry.row);
  numerics::SparseMatrix matrix{targets.row_count, selection.pathways.size()};
  float maximum = 0;
  for (std::size_t pathway = 0; pathway < matrix.column_count; ++pathway) {
    std::vector<double> sums(matrix.row_count);
    for (const Member& member : selection.pathways[pathway].members)
      for (const std::uint32_t rna : rnas_by_gene[member.gene]) sums[rna] += member.importance;
    for (std::size_t rna = 0; rna < matrix.row_count; ++rna) {
      if (sums[rna] > 0) matrix.add_entry(rna, pathway, static_cast<float>(sums[rna]));
      maximum = std::max(maximum, static_cast<float>(sums[rna]));
    }
  }
  for (numerics::Entry& entry : matrix.entries) entry.value /= maximum;
  return matrix;
}

void add_rna_relations(const PathwayInputs& inputs, const Selection& selection, std::vector<NodeRelation>& relations) {
  const auto add_targets = [&](const std::string& name, NodeKind kind, const Rnas& rnas) {
    const numerics::SparseMatrix targets = make_rna_gene_matrix(rnas, selection);
    relations.push_back({name + "-gene", kind, NodeKind::gene, targets});
    relations.push_back({name + "-pathway", kind, NodeKind::pathway, make_rna_pathway_matrix(targets, selection)});
  };
  add_targets("miRNA", NodeKind::mirna, inputs.mirnas);
  add_targets("lncRNA", NodeKind::lncrna, inputs.lncrnas);
  numerics::SparseMatrix mirna_lncrna_matrix{inputs.mirnas.names.size(), inputs.lncrnas.names.size()};
  for (const auto& [mirna, lncrna] : inputs.mirna_lncrna) mirna_lncrna_matrix.add_entry(mirna, lncrna);
  relations.push_back({"miRNA-lncRNA", NodeKind::mirna, NodeKind::lncrna, std::move(mirna_lncrna_matrix)});
}

/// Appends `column` of `rows`, scaled to [0, 1], unless it has no finite value.
void add_scaled_column(const std::vector<std::span<const float>>& rows, std::size_t column,
                       numerics::SparseMatrix& matrix) {
  double minimum = std::numeric_limits<double>::infinity();
  double maximum = -minimum;
  for (const auto& row : rows) {
    if (!std::isfinite(row[column])) continue;
    minimum = std::min<double>(minimum, row[column]);
    maximum = std::max<double>(maximum, row[column]);
  }
  if (minimum > maximum) return;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double value = rows[row][column];
    if (!std::isfinite(value))
      matrix.add_entry(row, matrix.column_count, std::numeric_limits<float>::quiet_NaN());
    else if (value > minimum)
      matrix.add_entry(row, matrix.column_count, static_cast<float>((value - minimum) / (maximum - minimum)));
  }
  ++matrix.column_count;
}

AttributeTable make_attribute_table(const Matrix& table, NodeKind kind, const Selection& selection) {
  AttributeTable result{table.name, kind, {}, {}};
  std::vector<std::span<const float>> rows;
  for (std::size_t row_index = 0; row_index < table.rows.size(); ++row_index) {
    const auto node =
        kind == NodeKind::gene ? selection.find_gene_index(to_gene_id(table.rows[row_index])) : table.rows[row_index];
    if (!node || std::ranges::none_of(table.get_row(row_index), [](float value) { return std::isfinite(value); }))
      continue;
    result.nodes.push_back(*node);
    rows.push_back(table.get_row(row_index));
  }
  result.matrix.row_count = rows.size();
  for (std::size_t column = 0; column < table.columns.size(); ++column) add_scaled_column(rows, column, result.matrix);
  return result;
}

bool is_empty(const NodeRelation& relation) { return relation.matrix.entries.empty(); }

/// An RNA kind in no relation has no input features, and no effect on any pathway.
bool is_related(NodeKind kind, const Multiplex& multiplex) {
  return std::ranges::any_of(multiplex.relations, [&](const NodeRelation& relation) {
    return relation.row_kind == kind || relation.column_kind == kind;
  });
}

}  // namespace

Multiplex make_multiplex(const PathwayInputs& inputs, const Network& network, const Selection& selection,
                         const MultiplexOptions& options) {
  Multiplex multiplex;
  std::vector<NodeRelation>& relations = multiplex.relations;
  relations.push_back({"gene-gene", NodeKind::gene, NodeKind::gene, make_gene_gene_matrix(network, selection)});
  relations.push_back({"gene-pathway", NodeKind::gene, NodeKind::pathway, make_gene_pathway_matrix(selection)});
  if (options.includes_rnas) add_rna_relations(inputs, selection, relations);
  for (const NodeRelation& relation : relations)
    if (is_empty(relation) && relation.matrix.row_count * relation.matrix.column_count > 0)
      multiplex.omitted_inputs.push_back(relation.name + " links");
  std::erase_if(relations, is_empty);
  relations.push_back(
      {"pathway-pathway", NodeKind::pathway, NodeKind::pathway, make_pathway_pathway_matrix(selection)});

  if (!options.includes_attributes) return multiplex;
  const auto add_attributes = [&](NodeKind kind, const std::vector<Matrix>& tables) {
    for (const Matrix& table : tables) {
      AttributeTable attribute_table = make_attribute_table(table, kind, selection);
      if (attribute_table.matrix.entries.empty() || !is_related(kind, multiplex))
        multiplex.omitted_inputs.push_back("rows of " + table.name);
      else
        multiplex.attributes.push_back(std::move(attribute_table));
    }
  };
  add_attributes(NodeKind::gene, inputs.gene_attributes);
  add_attributes(NodeKind::mirna, inputs.mirnas.attributes);
  add_attributes(NodeKind::lncrna, inputs.lncrnas.attributes);
  return multiplex;
}

}  // namespace driversweep::methods::cdpminer
