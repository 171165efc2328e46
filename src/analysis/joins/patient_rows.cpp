#include "analysis/joins/patient_rows.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/observed.hpp"
#include "core/alteration_names.hpp"
#include "core/format.hpp"
#include "core/gene_events.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {
namespace {

/// The coordinates and `module` of `rows` of `modules`.
std::vector<Column> select_module_keys(const Table& modules, std::span<const std::size_t> rows) {
  std::vector<Column> columns;
  for (const Column& column : modules.get_columns()) {
    columns.push_back(Table{{column}}.select_rows(rows).take_columns().front());
    if (column.name == "module") break;
  }
  return columns;
}

}  // namespace

PatientRows::PatientRows(const Study& study, std::span<const Method> methods)
    : study_{&study}, methods_{methods}, dataset_factory_{study, 0}, events_by_gene_{list_events_by_gene(study)} {}

Table PatientRows::make_schema(const Table& modules) {
  std::vector<Column> columns = select_module_keys(modules, {});
  for (const std::string_view name : column_names) columns.push_back({std::string{name}, std::vector<std::string>{}});
  return Table{std::move(columns)};
}

const Dataset& PatientRows::get_dataset(const Table& modules, std::size_t row) {
  const std::string& method = modules.get_cells(schema::method)[row];
  const std::string& cohort = modules.get_cells(schema::cohort)[row];
  const auto [entry, is_new] = datasets_.try_emplace({method, cohort});
  if (is_new)
    entry->second =
        dataset_factory_.get_dataset(make_dataset_key(get_method(methods_, method), cohort, no_network, *study_));
  return entry->second;
}

std::size_t PatientRows::count_rows(const TableSource& results) {
  std::size_t row_count = 0;
  const std::array<std::string, 4> columns{"method", "cohort", "replicate", "genes"};
  results.for_each_block("modules", columns, [&](const Table& modules) {
    for (std::size_t row = 0; row < modules.get_row_count(); ++row) {
      if (modules.get_cells(schema::replicate)[row] > 0) continue;
      const Cohort& cohort = *get_dataset(modules, row).cohort;
      for (const GeneId gene : modules.get_gene_lists("genes")[row]) row_count += cohort.altered[gene].size();
    }
  });
  return row_count;
}

std::string PatientRows::format_variant_classes(GeneId gene, SampleId sample) const {
  std::vector<std::string_view> names;
  for (const EventId event : events_by_gene_[to_index(gene)]) {
    if (!std::ranges::binary_search(study_->event_samples[event], sample)) continue;
    const EventKind kind = study_->events[to_index(event)].kind;
    const std::size_t previous_count = names.size();
    if (kind == EventKind::mutation)
      for (const Mutation& record :
           std::ranges::equal_range(study_->mutations, std::pair{sample, gene}, {},
                                    [](const Mutation& mutation) { return std::pair{mutation.sample, mutation.gene}; }))
        if (record.variant_class > VariantClass::silent)
          names.push_back(variant_class_names.at(to_index(record.variant_class)));
    if (names.size() == previous_count) names.push_back(event_kind_names.at(to_index(kind)));
  }
  sort_unique(names);
  return join(names, " ");
}

void PatientRows::for_each_block(const Table& modules, const std::function<void(const Table&)>& visit) {
  for (std::size_t row = 0; row < modules.get_row_count(); ++row) {
    if (modules.get_cells(schema::replicate)[row] > 0) continue;
    const Dataset& dataset = get_dataset(modules, row);
    std::vector<std::pair<SampleId, GeneId>> alterations;
    for (const GeneId gene : modules.get_gene_lists("genes")[row])
      for (const SampleId sample : dataset.cohort->altered[gene])
        alterations.emplace_back(dataset.observed_samples[to_index(sample)], gene);
    std::ranges::sort(alterations);

    std::array<std::vector<std::string>, column_names.size()> cells;
    auto& [samples, genes, variant_classes] = cells;
    const std::size_t regular_count = study_->samples.size();
    for (const auto& [sample, gene] : alterations) {
      samples.push_back(to_index(sample) < regular_count
                            ? study_->samples[sample]
                            : study_->hypermutated.names[to_index(sample) - regular_count]);
      genes.push_back(study_->genes[gene]);
      variant_classes.push_back(format_variant_classes(gene, sample));
    }
    std::vector<Column> columns =
        select_module_keys(modules.select_rows({&row, 1}), std::vector<std::size_t>(alterations.size()));
    for (auto [name, values] : std::views::zip(column_names, cells))
      columns.push_back({std::string{name}, std::move(values)});
    visit(Table{std::move(columns)});
  }
}

}  // namespace driversweep::analysis
