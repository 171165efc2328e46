#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "driversweep/core/dataset.hpp"
#include "driversweep/core/parameter.hpp"
#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::io {

/// Writes a table of modules or pairs as a single GraphML graph, because Cytoscape and networkx read only one per file.
/// Each point is a disjoint subgraph, induced by its genes in its network. Replicates are excluded: their networks and
/// cohorts differ from the study's.
class GraphmlWriter {
 public:
  /// Returns the observed dataset that was used for a table's first row.
  using DatasetLookup = std::function<Dataset(const Table&)>;

  /// `out` and `study` must outlive the writer. Each node has an attribute for each of `cut_parameters`, and
  /// for the columns `p`, `p_grid` and `support` if `table_schema` has them.
  GraphmlWriter(std::ostream& out, const Study& study, const Table& table_schema,
                std::span<const Parameter> cut_parameters, DatasetLookup dataset_lookup);

  /// Appends the next block of rows.
  void add_rows(const Table& block);
  /// Closes the document and returns the number of points written.
  std::size_t finish();

 private:
  struct Node {
    std::vector<std::int64_t> group_numbers;  ///< Module numbers or pair ranks of the node.
    std::vector<std::string> pathways;
    std::string test_data;  ///< The elements for `test_columns_`, of its first module or pair.
    std::string id;
  };

  void add_group(const Table& block, std::size_t row);
  void write_nodes(const Cohort& cohort);
  void write_edges(const Network& network);
  void flush_point();

  std::ostream& out_;
  const Study& study_;
  DatasetLookup dataset_lookup_;
  std::vector<std::string_view> point_columns_;  ///< The columns that identify a point; written on every node.
  std::vector<std::string_view> test_columns_;
  Table current_point_;  ///< The first row of the current point.
  std::map<GeneId, Node> nodes_;
  std::size_t point_count_ = 0;
};

}  // namespace driversweep::io
