#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/table_source.hpp"
#include "driversweep/core/method.hpp"
#include "driversweep/randomize/datasets.hpp"

namespace driversweep::analysis {

/// Expands rows of `modules` into the table `patients`: one row for each sample and altered gene of an observed module.
class PatientRows {
 public:
  /// The columns that follow the coordinates and `module`.
  static constexpr std::array<std::string_view, 3> column_names{"sample", "gene", "variant_class"};

  /// `study` and `methods` must outlive this object.
  PatientRows(const Study& study, std::span<const Method> methods);

  /// The table without rows, for a table with the columns of `modules`.
  [[nodiscard]] static Table make_schema(const Table& modules);
  [[nodiscard]] std::size_t count_rows(const TableSource& results);
  /// Calls `visit` once for each observed module of `modules`, with its rows sorted by sample id and gene.
  void for_each_block(const Table& modules, const std::function<void(const Table&)>& visit);

 private:
  /// The observed dataset, without a network, of `row` of `modules`.
  const Dataset& get_dataset(const Table& modules, std::size_t row);
  /// The classes of the mutations and the kinds of the other events of `gene` in `sample`, separated by spaces.
  [[nodiscard]] std::string format_variant_classes(GeneId gene, SampleId sample) const;

  const Study* study_;
  std::span<const Method> methods_;
  randomize::DatasetFactory dataset_factory_;
  std::map<std::pair<std::string, std::string>, Dataset> datasets_;  ///< By method and cohort.
  std::vector<std::vector<EventId>> events_by_gene_;
};

}  // namespace driversweep::analysis
