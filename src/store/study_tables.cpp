#include "store/study_tables.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <stdexcept>

#include "core/alteration_names.hpp"
#include "store/gene_map.hpp"

namespace driversweep::store {
namespace {

/// Moves `columns` into a table; an initializer list would copy them.
Table move_into_table(auto... columns) {
  std::vector<Column> column_list;
  (column_list.push_back(std::move(columns)), ...);
  return Table{std::move(column_list)};
}

/// A column of `projection(item)` for each of `items`.
template <class T, class Items>
Column project_column(const char* name, const Items& items, auto projection) {
  std::vector<T> cells;
  cells.reserve(items.size());
  for (const auto& item : items) cells.push_back(static_cast<T>(std::invoke(projection, item)));
  return {name, std::move(cells)};
}

Column make_sample_genes_column(const char* name, const Alterations& alterations, std::size_t sample_count) {
  const auto genes_per_sample = alterations.get_transpose(sample_count);
  std::vector<Genes> lists;
  lists.reserve(sample_count);
  for (std::size_t sample_index = 0; sample_index < sample_count; ++sample_index)
    lists.emplace_back(genes_per_sample[to_sample_id(sample_index)].begin(),
                       genes_per_sample[to_sample_id(sample_index)].end());
  return {name, std::move(lists)};
}

Column make_cancer_type_column(const Study& study, const Cohort& cohort) {
  return project_column<std::string>("cancer_type", cohort.cancer_type, [&](std::int32_t type) {
    return type == Cohort::no_type ? std::string{} : study.cancer_types[static_cast<std::size_t>(type)];
  });
}

void add_samples(const Study& study, Tables& tables) {
  tables["study/samples"] =
      move_into_table(project_column<std::string>("sample", study.samples.get_all(), std::identity{}),
                      make_cancer_type_column(study, study.cohort),
                      make_sample_genes_column("genes", study.cohort.altered, study.samples.size()),
                      make_sample_genes_column("copy_number_genes", study.copy_number, study.samples.size()));
  if (const auto& [names, cohort] = study.hypermutated; !names.empty())
    tables["study/hypermutated_samples"] =
        move_into_table(Column{"sample", names}, make_cancer_type_column(study, cohort),
                        make_sample_genes_column("genes", cohort.altered, names.size()));
  if (!study.patients.empty())
    tables["study/patients"] =
        move_into_table(project_column<std::int64_t>("patient", study.patients, std::identity{}));
}

void add_groups(const Study& study, Tables& tables) {
  if (study.groups.empty()) return;
  std::vector<std::string> sample_names{std::from_range, study.samples.get_all()};
  sample_names.append_range(study.hypermutated.names);
  const std::size_t row_count = sample_names.size();
  std::vector<std::string> group_names(row_count);
  std::vector<std::int64_t> is_compared(row_count);
  for (const SampleGroup& group : study.groups) {
    for (const SampleId sample : group.samples) group_names[to_index(sample)] = group.name;
    for (const SampleId sample : group.compared_samples) is_compared[to_index(sample)] = 1;
  }
  tables["study/groups"] = move_into_table(
      Column{"sample", std::move(sample_names)}, Column{"group", std::move(group_names)},
      Column{"compared", std::move(is_compared)}, Column{"column", std::vector(row_count, study.group_column)});
}

void add_events(const Study& study, Tables& tables) {
  if (study.events.empty()) return;
  const auto get_kind_name = [](const Event& event) { return event_kind_names.at(to_index(event.kind)); };
  const auto sample_counts =
      study.event_samples.offsets | std::views::pairwise_transform([](auto begin, auto end) { return end - begin; });
  tables["study/events"] = move_into_table(project_column<std::string>("kind", study.events, get_kind_name),
                                           project_column<Genes>("genes", study.events, &Event::genes),
                                           project_column<std::int64_t>("chromosome", study.events, &Event::chromosome),
                                           project_column<std::string>("name", study.events, &Event::name),
                                           project_column<std::int64_t>("samples", sample_counts, std::identity{}));
}

/// Calls `visit(column_name, member_pointer)` for each field of a Mutation.
void for_each_mutation_field(const auto& visit) {
  visit("sample", &Mutation::sample);
  visit("gene", &Mutation::gene);
  visit("variant_class", &Mutation::variant_class);
  visit("codon", &Mutation::codon);
  visit("chromosome", &Mutation::chromosome);
  visit("position", &Mutation::position);
  visit("reference_allele", &Mutation::reference_allele);
  visit("alternate_allele", &Mutation::alternate_allele);
}

/// Calls `visit(block)` for consecutive spans of `items`.
template <class T>
void for_each_span(const std::vector<T>& items, const auto& visit) {
  constexpr std::size_t block_row_count = 8192;
  for (const auto block : items | std::views::chunk(block_row_count)) visit(std::span<const T>{block});
}

Table make_mutation_block(std::span<const Mutation> mutations) {
  std::vector<Column> columns;
  for_each_mutation_field(
      [&](const char* name, auto member) { columns.push_back(project_column<std::int64_t>(name, mutations, member)); });
  return Table{std::move(columns)};
}

Table make_edge_block(std::int64_t variant_index, std::span<const Edge> edges) {
  return move_into_table(Column{"network", std::vector(edges.size(), variant_index)},
                         project_column<std::int64_t>("gene_a", edges, &Edge::a),
                         project_column<std::int64_t>("gene_b", edges, &Edge::b),
                         project_column<double>("confidence", edges, &Edge::confidence));
}

void add_networks(const Study& study, Tables& tables) {
  for (const NetworkVariant& variant : study.networks)
    tables["study/networks"].add_row({{"network", variant.name},
                                      {"min_confidence", variant.min_confidence.value_or(missing_real)},
                                      {"edges", to_integer(variant.network.get_edge_count())}});
}

void add_gene_sets(const Study& study, Tables& tables) {
  const auto add_gene_set = [&](const char* kind, const std::string& name, const Genes& genes) {
    tables["study/gene_sets"].add_row({{"kind", kind}, {"name", name}, {"genes", genes}});
  };
  if (study.heat_genes) add_gene_set("heated", "", *study.heat_genes);
  if (study.panel) add_gene_set("panel", "", *study.panel);
  for (const Reference& reference : study.references) add_gene_set("reference", reference.name, reference.genes);
  for (const Pathway& pathway : study.pathway_inputs.pathways) add_gene_set("pathway", pathway.name, pathway.genes);
}

Alterations to_alterations(std::span<const Genes> lists, const GeneMap& gene_map, std::size_t gene_count) {
  SparseRows<SampleId, GeneId> genes_per_sample;
  for (const Genes& list : lists) genes_per_sample.push_row(gene_map(list));
  return genes_per_sample.get_transpose(gene_count);
}

Cohort to_cohort(const Table& table, const GeneMap& gene_map, const Study& study) {
  Cohort cohort{to_alterations(table.get_gene_lists("genes"), gene_map, study.genes.size()), {}};
  for (const std::string& type : table.get_texts("cancer_type")) {
    const auto type_index = std::ranges::lower_bound(study.cancer_types, type) - study.cancer_types.begin();
    cohort.cancer_type.push_back(type.empty() ? Cohort::no_type : static_cast<std::int32_t>(type_index));
  }
  return cohort;
}

void read_cancer_types(const Table& samples, const Table& hypermutated_samples, Study& study) {
  study.cancer_types.assign_range(samples.get_texts("cancer_type"));
  if (hypermutated_samples.get_row_count() > 0)
    study.cancer_types.append_range(hypermutated_samples.get_texts("cancer_type"));
  sort_unique(study.cancer_types);
  std::erase(study.cancer_types, "");
}

void read_samples(const Table& table, const GeneMap& gene_map, Study& study) {
  study.samples = SampleNames{table.get_texts("sample") | std::ranges::to<std::vector>()};
  study.cohort = to_cohort(table, gene_map, study);
  study.copy_number = to_alterations(table.get_gene_lists("copy_number_genes"), gene_map, study.genes.size());
}

void read_hypermutated_samples(const Table& table, const GeneMap& gene_map, Study& study) {
  study.hypermutated.cohort.altered.offsets.resize(study.genes.size() + 1);
  if (table.get_row_count() > 0)
    study.hypermutated = {table.get_texts("sample") | std::ranges::to<std::vector>(),
                          to_cohort(table, gene_map, study)};
}

void require_consistent_study(bool is_consistent) {
  if (!is_consistent) throw std::runtime_error{"the tables of the group study are inconsistent"};
}

void read_groups(const Table& table, Study& study) {
  if (table.get_row_count() == 0) return;
  require_consistent_study(table.get_row_count() == study.samples.size() + study.hypermutated.names.size());
  std::map<std::string, SampleGroup> groups;
  for (const auto [row, name, is_compared] :
       std::views::zip(std::views::iota(0UZ), table.get_texts("group"), table.get_integers("compared"))) {
    if (name.empty()) continue;
    SampleGroup& group = groups.try_emplace(name, SampleGroup{name, {}, {}}).first->second;
    group.samples.push_back(to_sample_id(row));
    if (is_compared == 1) group.compared_samples.push_back(to_sample_id(row));
  }
  study.groups.assign_range(groups | std::views::values | std::views::as_rvalue);
  study.group_column = table.get_texts("column").front();
}

/// Release 0.2.0 stored no events. Its copy-number calls have no direction, and all other calls count as mutations.
void derive_events(Study& study) {
  std::vector<SampleId> mutated_samples;
  for (std::size_t gene_index = 0; gene_index < study.genes.size(); ++gene_index) {
    const GeneId gene = to_gene_id(gene_index);
    const auto add_event = [&](EventKind kind, std::span<const SampleId> samples) {
      if (samples.empty()) return;
      study.events.push_back({kind, {gene}});
      study.event_samples.push_row(samples);
    };
    mutated_samples.clear();
    std::ranges::set_difference(study.cohort.altered[gene], study.copy_number[gene],
                                std::back_inserter(mutated_samples));
    add_event(EventKind::mutation, mutated_samples);
    add_event(EventKind::copy_number, study.copy_number[gene]);
  }
}

void read_events(const Table& events, const Table& samples, const GeneMap& gene_map, Study& study) {
  if (events.get_row_count() == 0) return derive_events(study);
  for (const auto& [kind, genes, chromosome, name, sample_count] :
       std::views::zip(events.get_texts("kind"), events.get_gene_lists("genes"), events.get_integers("chromosome"),
                       events.get_texts("name"), events.get_integers("samples"))) {
    const auto* kind_name = std::ranges::find(event_kind_names, kind);
    require_consistent_study(kind_name != event_kind_names.end() && sample_count >= 0);
    study.events.push_back({static_cast<EventKind>(kind_name - event_kind_names.begin()), gene_map(genes),
                            static_cast<Chromosome>(chromosome), name});
    study.event_samples.offsets.push_back(study.event_samples.offsets.back() +
                                          static_cast<std::uint32_t>(sample_count));
  }
  require_consistent_study(study.event_samples.offsets.back() == samples.get_row_count());
  if (samples.get_row_count() == 0) return;
  for (const std::int64_t sample : samples.get_integers("sample")) {
    require_consistent_study(sample >= 0 &&
                             sample < to_integer(study.samples.size() + study.hypermutated.names.size()));
    study.event_samples.entries.push_back(static_cast<SampleId>(sample));
  }
}

void read_mutations(const Table& table, const GeneMap& gene_map, Study& study) {
  if (table.get_row_count() == 0) return;
  study.mutations.resize(table.get_row_count());
  for_each_mutation_field([&]<class Field>(const char* name, Field Mutation::* member) {
    for (auto [mutation, value] : std::views::zip(study.mutations, table.get_integers(name)))
      mutation.*member = static_cast<Field>(value);
  });
  for (Mutation& mutation : study.mutations) {
    require_consistent_study(to_index(mutation.sample) < study.samples.size() + study.hypermutated.names.size());
    mutation.gene = gene_map(mutation.gene);
  }
}

void read_networks(const Table& variants, const Table& table, const GeneMap& gene_map, Study& study) {
  std::vector<std::vector<Edge>> edges(variants.get_row_count());
  const auto variant_indices = table.get_integers("network");
  const auto a = table.get_integers("gene_a");
  const auto b = table.get_integers("gene_b");
  const auto confidence = table.get_reals("confidence");
  for (std::size_t row = 0; row < table.get_row_count(); ++row)
    edges.at(static_cast<std::size_t>(variant_indices[row]))
        .push_back({gene_map(static_cast<GeneId>(a[row])), gene_map(static_cast<GeneId>(b[row])), confidence[row]});
  for (std::size_t row = 0; row < variants.get_row_count(); ++row) {
    const double min_confidence = variants.get_reals("min_confidence")[row];
    study.networks.push_back({variants.get_texts("network")[row],
                              std::isnan(min_confidence) ? std::nullopt : std::optional{min_confidence},
                              make_network(study.genes.size(), edges[row])});
  }
}

void read_gene_sets(const Table& table, const GeneMap& gene_map, Study& study) {
  for (std::size_t row = 0; row < table.get_row_count(); ++row) {
    const std::string& kind = table.get_texts("kind")[row];
    const std::string& name = table.get_texts("name")[row];
    const Genes genes = gene_map(table.get_gene_lists("genes")[row]);
    if (kind == "heated") study.heat_genes = genes;
    if (kind == "panel") study.panel = genes;
    if (kind == "reference") study.references.push_back({name, genes});
    if (kind == "pathway") study.pathway_inputs.pathways.push_back({name, genes, {}});
  }
}

void read_gene_scores(const Table& table, const GeneMap& gene_map, Study& study) {
  if (table.get_row_count() == 0) return;
  study.gene_scores.assign(study.genes.size(), missing_real);
  const auto scores = table.get_reals("score");
  for (std::size_t row = 0; row < scores.size(); ++row)
    study.gene_scores[to_index(gene_map(to_gene_id(row)))] = scores[row];
}

}  // namespace

void for_each_bulk_block(const Study& study, const std::function<void(const std::string&, const Table&)>& visit) {
  for_each_span(study.event_samples.entries, [&](std::span<const SampleId> samples) {
    visit("study/event_samples", move_into_table(project_column<std::int64_t>("sample", samples, std::identity{})));
  });
  for_each_span(study.mutations,
                [&](std::span<const Mutation> mutations) { visit("study/mutations", make_mutation_block(mutations)); });
  visit("study/edges", make_edge_block(0, {}));
  for (const auto& [index, variant] : std::views::enumerate(study.networks))
    for_each_span(variant.network.get_edges(),
                  [&](std::span<const Edge> edges) { visit("study/edges", make_edge_block(index, edges)); });
}

Tables to_study_tables(const Study& study) {
  Tables tables = to_summary_tables(study);
  for_each_bulk_block(study, [&](const std::string& path, const Table& block) { tables[path].append(block); });
  return tables;
}

Tables to_summary_tables(const Study& study) {
  Tables tables;
  add_samples(study, tables);
  add_groups(study, tables);
  add_events(study, tables);
  add_networks(study, tables);
  add_gene_sets(study, tables);
  if (!study.gene_scores.empty()) tables["study/gene_scores"] = move_into_table(Column{"score", study.gene_scores});
  for (const auto& [input, item, count, examples, is_warning] : study.audit)
    tables["study/audit"].add_row({{"input", input},
                                   {"item", item},
                                   {"count", count},
                                   {"examples", examples},
                                   {"warning", to_integer(is_warning)}});
  for (const auto& [key, path, sha256] : study.digests)
    tables["study/inputs"].add_row({{"key", key}, {"path", path}, {"sha256", sha256}});
  return tables;
}

Study to_study(const Tables& tables, const GeneNames& stored_genes, const GeneNames& genes) {
  const Table empty_table;
  const auto get_table = [&](const char* path) -> const Table& {
    return tables.contains(path) ? tables.at(path) : empty_table;
  };
  const GeneMap gene_map{stored_genes, genes};
  Study study;
  study.genes = genes;
  read_cancer_types(get_table("study/samples"), get_table("study/hypermutated_samples"), study);
  read_samples(get_table("study/samples"), gene_map, study);
  read_hypermutated_samples(get_table("study/hypermutated_samples"), gene_map, study);
  if (const Table& patients = get_table("study/patients"); patients.get_row_count() > 0)
    study.patients.assign_range(patients.get_integers("patient"));
  read_groups(get_table("study/groups"), study);
  read_events(get_table("study/events"), get_table("study/event_samples"), gene_map, study);
  read_mutations(get_table("study/mutations"), gene_map, study);
  read_networks(get_table("study/networks"), get_table("study/edges"), gene_map, study);
  read_gene_sets(get_table("study/gene_sets"), gene_map, study);
  read_gene_scores(get_table("study/gene_scores"), gene_map, study);
  const Table& audit = get_table("study/audit");
  for (std::size_t row = 0; row < audit.get_row_count(); ++row)
    study.audit.push_back({audit.get_texts("input")[row], audit.get_texts("item")[row],
                           audit.get_integers("count")[row], audit.get_texts("examples")[row],
                           audit.get_integers("warning")[row] != 0});
  const Table& inputs = get_table("study/inputs");
  for (std::size_t row = 0; row < inputs.get_row_count(); ++row)
    study.digests.push_back(
        {inputs.get_texts("key")[row], inputs.get_texts("path")[row], inputs.get_texts("sha256")[row]});
  return study;
}

}  // namespace driversweep::store
