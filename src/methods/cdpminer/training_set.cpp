#include "methods/cdpminer/training_set.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "numerics/principal_components.hpp"

namespace driversweep::methods::cdpminer {
namespace {

/// Concatenates, column-wise, all relations that involve nodes of `kind`.
numerics::SparseMatrix concatenate_relations(NodeKind kind, const Multiplex& multiplex) {
  numerics::SparseMatrix result;
  for (const NodeRelation& relation : multiplex.relations) {
    if (relation.row_kind != kind && relation.column_kind != kind) continue;
    const numerics::SparseMatrix block = relation.row_kind == kind ? relation.matrix : relation.matrix.to_transposed();
    result.row_count = block.row_count;
    result.append_columns(block);
  }
  return result;
}

/// The nodes of one encoder, with equal nodes merged.
struct DistinctNodes {
  MatrixAxis axis;                               ///< Has a row for each group of equal nodes.
  std::vector<std::uint32_t> row_by_node;        ///< Row index of each node.
  std::vector<std::uint32_t> first_node_by_row;  ///< For each row, its first node.

  void add_node(std::uint32_t row) {
    if (row == first_node_by_row.size()) {
      first_node_by_row.push_back(static_cast<std::uint32_t>(row_by_node.size()));
      axis.vector_indices.push_back(row);
      axis.multiplicities.push_back(0);
    }
    row_by_node.push_back(row);
    ++axis.multiplicities[row];
  }

  [[nodiscard]] bool is_representative(std::uint32_t node) const {
    return first_node_by_row[row_by_node[node]] == node;
  }
};

DistinctNodes deduplicate_rows(const numerics::SparseMatrix& matrix) {
  using RowEntries = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
  std::vector<RowEntries> rows(matrix.row_count);
  for (const numerics::Entry& entry : matrix.entries)
    rows[entry.row].emplace_back(entry.column, std::bit_cast<std::uint32_t>(entry.value));
  DistinctNodes nodes;
  std::map<RowEntries, std::uint32_t> index_by_entries;
  for (RowEntries& row : rows) {
    std::ranges::sort(row);
    nodes.add_node(index_by_entries.try_emplace(std::move(row), index_by_entries.size()).first->second);
  }
  return nodes;
}

/// Adds the encoder whose nodes are the rows of `matrix`.
DistinctNodes add_encoder(const numerics::SparseMatrix& matrix, std::size_t dimension_count,
                          TrainingSet& training_set) {
  DistinctNodes nodes = deduplicate_rows(matrix);
  nodes.axis.encoder_index = training_set.features.size();
  // The seed is fixed, so the components depend only on the data and not on the run's seed.
  const numerics::FloatMatrix components =
      numerics::compute_principal_components(matrix, dimension_count, {0, "cdpminer/principal_components"});
  numerics::FloatMatrix& features = training_set.features.emplace_back(nodes.first_node_by_row.size(), dimension_count);
  features.set_rows(components, nodes.first_node_by_row);
  training_set.feature_rows.push_back(nodes.row_by_node);
  return nodes;
}

Reconstruction make_reconstruction(const NodeRelation& relation, const DistinctNodes& rows,
                                   const DistinctNodes& columns) {
  numerics::SparseMatrix matrix{rows.first_node_by_row.size(), columns.first_node_by_row.size()};
  for (const numerics::Entry& entry : relation.matrix.entries)
    if (rows.is_representative(entry.row) && columns.is_representative(entry.column))
      matrix.add_entry(rows.row_by_node[entry.row], columns.row_by_node[entry.column], entry.value);
  return {matrix, rows.axis, columns.axis};
}

/// Nodes with equal relations may differ in their attributes, so each keeps its row.
Reconstruction make_reconstruction(const AttributeTable& table, const DistinctNodes& nodes,
                                   const DistinctNodes& columns) {
  MatrixAxis rows{nodes.axis.encoder_index, {}, std::vector<float>(table.nodes.size(), 1)};
  for (const std::uint32_t node : table.nodes) rows.vector_indices.push_back(nodes.row_by_node[node]);
  numerics::SparseMatrix matrix{table.nodes.size(), columns.first_node_by_row.size()};
  for (const numerics::Entry& entry : table.matrix.entries)
    if (columns.is_representative(entry.column))
      matrix.add_entry(entry.row, columns.row_by_node[entry.column], entry.value);
  return {matrix, std::move(rows), columns.axis};
}

}  // namespace

TrainingSet make_training_set(const Multiplex& multiplex, std::size_t dimension_count) {
  TrainingSet training_set;
  std::vector<DistinctNodes> nodes;
  nodes.reserve(node_kind_count);
  for (std::size_t kind = 0; kind < node_kind_count; ++kind)
    nodes.push_back(
        add_encoder(concatenate_relations(static_cast<NodeKind>(kind), multiplex), dimension_count, training_set));

  for (const NodeRelation& relation : multiplex.relations) {
    const auto category =
        relation.row_kind == NodeKind::pathway ? LossTerm::Category::pathway_network : LossTerm::Category::relations;
    training_set.terms.push_back(
        {relation.name, category,
         make_reconstruction(relation, nodes[to_index(relation.row_kind)], nodes[to_index(relation.column_kind)])});
  }
  for (const AttributeTable& table : multiplex.attributes) {
    const DistinctNodes columns = add_encoder(table.matrix.to_transposed(), dimension_count, training_set);
    training_set.terms.push_back(
        {table.name, LossTerm::Category::attributes, make_reconstruction(table, nodes[to_index(table.kind)], columns)});
  }
  return training_set;
}

}  // namespace driversweep::methods::cdpminer
