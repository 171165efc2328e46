#include "methods/cdpminer/tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "driversweep/core/sorted.hpp"

namespace driversweep::methods::cdpminer {
namespace {

std::string format_coordinate_name(std::size_t dimension) { return "x" + std::to_string(dimension + 1); }

Table make_vectors_table(const numerics::FloatMatrix& vectors, const std::vector<std::string>& pathway_names) {
  std::vector<Column> columns{{"pathway", pathway_names}};
  for (std::size_t dimension = 0; dimension < vectors.get_column_count(); ++dimension) {
    std::vector<double> values(vectors.get_row_count());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = vectors[row][dimension];
    columns.push_back({format_coordinate_name(dimension), std::move(values)});
  }
  return Table{std::move(columns)};
}

/// Returns the minimum P̂ that the table lists. The pair count is quadratic in the pathway count, and most P̂ are near
/// 0.
double compute_listing_threshold(std::vector<double> reconstructed) {
  constexpr std::ptrdiff_t max_row_count = 500 * 499 / 2;
  if (std::ssize(reconstructed) <= max_row_count) return -std::numeric_limits<double>::infinity();
  const auto threshold_iterator = reconstructed.end() - max_row_count;
  std::ranges::nth_element(reconstructed, threshold_iterator);
  return *threshold_iterator;
}

}  // namespace

Tables make_start_tables(const TrainedStart& start, const TrainingSet& training_set,
                         const std::vector<std::string>& pathway_names) {
  std::vector<std::int64_t> epochs(start.losses.size());
  std::iota(epochs.begin(), epochs.end(), 1);
  Tables tables;
  tables["losses"] = Table{{{"epoch", std::move(epochs)}, {"loss", start.losses}}};
  for (std::size_t term_index = 0; term_index < training_set.terms.size(); ++term_index) {
    tables["matrix_weights"].add_row(
        {{"matrix", training_set.terms[term_index].name},
         {"entries", static_cast<std::int64_t>(training_set.terms[term_index].matrix.get_entry_count())},
         {"loss", start.final_loss.term_losses[term_index]},
         {"weight", start.final_loss.weights[term_index]}});
  }
  tables["pathway_vectors"] = make_vectors_table(start.pathway_vectors, pathway_names);
  return tables;
}

numerics::FloatMatrix read_pathway_vectors(const Tables& start_tables, const std::vector<std::string>& pathway_names,
                                           std::size_t dimension_count) {
  const auto table = start_tables.find("pathway_vectors");
  if (table == start_tables.end() || !std::ranges::equal(table->second.get_texts("pathway"), pathway_names))
    throw std::runtime_error{
        "a stored start of CDPMiner has pathways that differ from the input pathways; run with --overwrite"};
  numerics::FloatMatrix vectors{pathway_names.size(), dimension_count};
  for (std::size_t dimension = 0; dimension < dimension_count; ++dimension) {
    const std::span<const double> values = table->second.get_reals(format_coordinate_name(dimension));
    for (std::size_t row = 0; row < values.size(); ++row) vectors[row][dimension] = static_cast<float>(values[row]);
  }
  return vectors;
}

Table make_pathway_network_table(const PairTable& links, const PairTable* reconstructed,
                                 const std::vector<std::string>& pathway_names) {
  const double min_cosine = reconstructed != nullptr ? compute_listing_threshold(reconstructed->get_values()) : 0;
  std::vector<std::string> first_names;
  std::vector<std::string> second_names;
  std::vector<std::int64_t> link_flags;
  std::vector<double> cosines;
  for_each_pair(pathway_names.size(), [&](Pair pair) {
    const double cosine = reconstructed != nullptr ? (*reconstructed)[pair] : missing_real;
    if (links[pair] == 0 && (std::isnan(cosine) || cosine < min_cosine)) return;
    first_names.push_back(pathway_names[pair.a]);
    second_names.push_back(pathway_names[pair.b]);
    link_flags.push_back(links[pair] > 0 ? 1 : 0);
    cosines.push_back(cosine);
  });
  return Table{{{"pathway_a", std::move(first_names)},
                {"pathway_b", std::move(second_names)},
                {"linked", std::move(link_flags)},
                {"reconstructed", std::move(cosines)}}};
}

Table make_inputs_table(const Selection& selection, std::size_t linked_gene_count, const Multiplex& multiplex) {
  std::vector<std::uint32_t> members;
  for (const SelectedPathway& pathway : selection.pathways)
    for (const Member& member : pathway.members) members.push_back(member.gene);
  sort_unique(members);

  Table table;
  const auto add_item = [&](std::string item, std::size_t count) {
    table.add_row({{"item", std::move(item)}, {"count", to_integer(count)}});
  };
  add_item("genes", selection.genes.size());
  add_item("genes in a pathway", members.size());
  if (linked_gene_count > 0) add_item("pathway genes linked by copy number", linked_gene_count);
  add_item("pathways", selection.pathways.size());
  for (const NodeRelation& relation : multiplex.relations)
    add_item(relation.name + " links",
             relation.matrix.entries.size() / (relation.row_kind == relation.column_kind ? 2 : 1));
  for (const AttributeTable& attributes : multiplex.attributes)
    add_item("rows of " + attributes.name, attributes.nodes.size());
  for (const std::string& item : multiplex.omitted_inputs) add_item(item, 0);
  return table;
}

}  // namespace driversweep::methods::cdpminer
