#include "sweep/exported_tables.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <string_view>
#include <utility>

#include "analysis/joins/patient_rows.hpp"
#include "driversweep/core/error.hpp"
#include "io/export/row_filter.hpp"
#include "io/text/suggestion.hpp"
#include "methods/registry.hpp"

namespace driversweep::sweep {
namespace {

constexpr std::string_view patients_table = "patients";

struct TablePrerequisite {
  std::string_view table;
  std::string_view description;
};

/// The main result tables, each with the prerequisite for it to have rows.
constexpr auto table_prerequisites = std::to_array<TablePrerequisite>({
    {"points", "a finished task"},
    {"modules", "a point that finds a module"},
    {patients_table, "a point that finds a module"},
    {"drivers", "a method that ranks genes, and a gene inside its cut"},
    {"pairs", "a method that finds pairs of pathways"},
    {"significance", "a finished sweep with replicates of a null model, such as --replicates 999"},
    {"linked_genes", "a selected gene that shares a copy-number event with a neighbour"},
    {"support", "a finished sweep with replicates of bootstrap or drop_edges"},
    {"stability", "a finished sweep"},
    {"sensitivity", "a finished sweep with several values of a parameter"},
    {"genes", "a finished sweep that finds a module or a pair"},
    {"consensus_modules", "a finished sweep whose points agree on a module"},
    {"auroc", "a finished sweep with a reference and several values of the size limit"},
    {"survival", "cohort.survival"},
    {"enrichment", "a [gene_sets] section"},
    {"cancer_types", "cohort.cancer_types"},
    {"group_tests", "cohort.groups, and a gene that is altered in at least 5 patients"},
    {"notes", "a point with a note"},
    {"tasks", "a finished task"},
});

/// The stored table from which the rows of `name` come.
std::string_view get_source_table(std::string_view name) { return name == patients_table ? "modules" : name; }

}  // namespace

std::vector<std::string> ExportedTables::get_table_names() const {
  std::vector<std::string> names = results_->get_table_names();
  if (results_->get_row_count("modules") > 0) names.emplace_back(patients_table);
  names.append_range(results_->get_study_table_names());
  return names;
}

Table ExportedTables::list_tables() const {
  Table table_list;
  for (const std::string& name : get_table_names()) {
    const std::size_t row_count =
        name == patients_table
            ? analysis::PatientRows{results_->get_study(), methods::get_methods()}.count_rows(*results_)
            : results_->get_row_count(name);
    table_list.add_row({{"table", name}, {"rows", to_integer(row_count)}});
  }
  return table_list;
}

Table ExportedTables::read_schema(const std::string& name, std::span<const std::string> conditions) const {
  if (const std::vector<std::string> names = get_table_names(); !std::ranges::contains(names, name)) {
    if (std::ranges::contains(table_prerequisites, name, &TablePrerequisite::table)) return {};
    throw InputError{std::format("there is no table {}; {}", name, io::format_suggestion(name, names))};
  }
  Table schema = joined_tables_.read_rows(get_source_table(name), 0, 0, {});
  if (name == patients_table) schema = analysis::PatientRows::make_schema(schema);
  if (!conditions.empty()) static_cast<void>(io::RowFilter{conditions, schema, results_->get_genes()});
  return schema;
}

std::string ExportedTables::describe_empty_table(const std::string& name) const {
  if (!read_schema(name).get_columns().empty() && results_->get_row_count(get_source_table(name)) > 0) return {};
  const auto* prerequisite = std::ranges::find(table_prerequisites, name, &TablePrerequisite::table);
  if (prerequisite == table_prerequisites.end()) return std::format("The table {} has no rows.", name);
  return std::format("The table {} has no rows: it needs {}.", name, prerequisite->description);
}

/// Conditions on the columns of `modules` apply before the expansion, which is far larger.
std::size_t ExportedTables::for_each_patient_block(std::span<const std::string> conditions, const Table& schema,
                                                   const std::function<void(const Table&)>& visit) const {
  std::vector<std::string> module_conditions;
  std::vector<std::string> patient_conditions;
  for (const std::string& condition : conditions)
    (std::ranges::contains(analysis::PatientRows::column_names, condition.substr(0, condition.find('=')))
         ? patient_conditions
         : module_conditions)
        .push_back(condition);
  const io::RowFilter module_filter{module_conditions, schema, results_->get_genes()};
  const io::RowFilter patient_filter{patient_conditions, schema, results_->get_genes()};
  analysis::PatientRows patient_rows{results_->get_study(), methods::get_methods()};
  std::size_t row_count = 0;
  module_filter.for_each_block(*results_, "modules", [&](const Table& modules) {
    patient_rows.for_each_block(modules, [&](const Table& block) {
      const std::vector<std::size_t> rows = patient_filter.find_matching_rows(block);
      row_count += rows.size();
      if (!rows.empty()) visit(block.select_rows(rows));
    });
  });
  return row_count;
}

std::size_t ExportedTables::for_each_block(const std::string& name, std::span<const std::string> conditions,
                                           const std::function<void(const Table&)>& visit) const {
  const Table schema = read_schema(name, conditions);
  if (schema.get_columns().empty()) return 0;
  if (name == patients_table) return for_each_patient_block(conditions, schema, visit);
  return io::RowFilter{conditions, schema, results_->get_genes()}.for_each_block(joined_tables_, name, visit);
}

Table ExportedTables::read_table(const std::string& name, std::span<const std::string> conditions) const {
  Table table = read_schema(name, conditions);
  for_each_block(name, conditions, [&](const Table& block) { table.append(block); });
  return table;
}

}  // namespace driversweep::sweep
