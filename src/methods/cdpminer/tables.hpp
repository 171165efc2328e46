#pragma once

#include <string>
#include <vector>

#include "driversweep/core/table.hpp"
#include "methods/cdpminer/embedding.hpp"
#include "methods/cdpminer/multiplex.hpp"
#include "methods/cdpminer/pair_table.hpp"

// The CDPMiner-specific tables of the results file. `pathway_names` are the names of the selected pathways.
namespace driversweep::methods::cdpminer {

/// Returns the tables `losses`, `matrix_weights` and `pathway_vectors`.
[[nodiscard]] Tables make_start_tables(const TrainedStart& start, const TrainingSet& training_set,
                                       const std::vector<std::string>& pathway_names);

/// Reads the vectors that `make_start_tables` stored. Throws std::runtime_error if their pathways differ from
/// `pathway_names`.
[[nodiscard]] numerics::FloatMatrix read_pathway_vectors(const Tables& start_tables,
                                                         const std::vector<std::string>& pathway_names,
                                                         std::size_t dimension_count);

/// Tabulates P and P̂: all pairs for up to 500 pathways; otherwise the linked pairs and those with the highest P̂.
[[nodiscard]] Table make_pathway_network_table(const PairTable& links, const PairTable* reconstructed,
                                               const std::vector<std::string>& pathway_names);

/// Counts each input's entries for the selected genes and pathways, in the columns `item` and `count`.
[[nodiscard]] Table make_inputs_table(const Selection& selection, std::size_t linked_gene_count,
                                      const Multiplex& multiplex);

}  // namespace driversweep::methods::cdpminer
