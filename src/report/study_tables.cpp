#include "report/study_tables.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <string_view>
#include <utility>

#include "core/gene_events.hpp"

namespace driversweep::report {
namespace {

/// Sample indices are the study's sample ids.
Cohort make_displayed_cohort(const Study& study, bool includes_hypermutated) {
  return includes_hypermutated && !study.hypermutated.names.empty()
             ? concatenate_cohorts(study.cohort, study.hypermutated.cohort)
             : study.cohort;
}

Table make_gene_summary_table(const Study& study, const Cohort& cohort, const PrivacyFilter& filter) {
  Table summary_table;
  for (const GeneId gene : std::views::iota(0UZ, study.genes.size()) | std::views::transform(to_gene_id)) {
    const std::int64_t network_count = std::ranges::count_if(
        study.networks, [&](const NetworkVariant& variant) { return variant.network.contains(gene); });
    if (cohort.altered[gene].empty() && network_count == 0) continue;
    summary_table.add_row({{"gene", to_integer(to_index(gene))},
                           {"name", filter.get_gene_label(gene)},
                           {"altered", std::ssize(study.cohort.altered[gene])},
                           {"hypermutated", std::ssize(cohort.altered[gene]) - std::ssize(study.cohort.altered[gene])},
                           {"networks", network_count}});
  }
  return summary_table;
}

Table make_network_size_table(const Study& study) {
  Table sizes;
  for (const auto& [name, min_confidence, network] : study.networks) {
    const auto contains_gene = [&](std::size_t index) { return network.contains(to_gene_id(index)); };
    const auto gene_count = std::ranges::count_if(std::views::iota(0UZ, network.get_gene_count()), contains_gene);
    sizes.add_row({{"network", name},
                   {"min_confidence", min_confidence.value_or(missing_real)},
                   {"genes", static_cast<std::int64_t>(gene_count)},
                   {"edges", to_integer(network.get_edge_count())}});
  }
  return sizes;
}

/// The patients without a type come first, under an empty name.
Table make_cancer_type_table(const Study& study, const Cohort& cohort) {
  struct SampleCounts {
    std::int64_t regular = 0;
    std::int64_t hypermutated = 0;
  };
  std::map<std::int32_t, SampleCounts> counts_by_type;
  for (const auto& [sample, type] : std::views::enumerate(cohort.cancer_type))
    ++(sample < std::ssize(study.cohort.cancer_type) ? counts_by_type[type].regular
                                                     : counts_by_type[type].hypermutated);
  Table sizes;
  std::int64_t first_patient = 0;
  for (const auto& [type, counts] : counts_by_type) {
    sizes.add_row({{"cancer_type", type == Cohort::no_type ? "" : study.cancer_types[type]},
                   {"first", first_patient},
                   {"samples", counts.regular},
                   {"hypermutated", counts.hypermutated}});
    first_patient += counts.regular + counts.hypermutated;
  }
  return sizes;
}

/// One patient's alterations: each is an index into the displayed genes, and its kind.
using Profile = std::vector<std::pair<std::uint32_t, EventKind>>;

struct AnonymousPatient {
  std::int32_t cancer_type = Cohort::no_type;
  bool is_hypermutated = false;
  Profile profile{};
  std::string_view group{};  ///< Empty if the patient has none, or groups are omitted.

  auto operator<=>(const AnonymousPatient&) const = default;
};

/// The kind of an alteration is that of its first event in the order of EventKind, so a mutation takes precedence.
std::vector<AnonymousPatient> make_anonymous_patients(const Study& study, const Cohort& cohort,
                                                      std::span<const GeneId> genes,
                                                      std::span<const SampleGroup> groups) {
  const std::vector<std::vector<EventId>> events_by_gene = list_events_by_gene(study);
  const auto find_kind = [&](GeneId gene, SampleId sample) {
    std::optional<EventKind> kind;
    for (const EventId event : events_by_gene[to_index(gene)])
      if (std::ranges::binary_search(study.event_samples[event], sample))
        kind = std::min(kind.value_or(EventKind::fusion), study.events[to_index(event)].kind);
    // Results of 0.2.0 have no events.
    const bool is_call = to_index(gene) < study.copy_number.get_row_count() &&
                         std::ranges::binary_search(study.copy_number[gene], sample);
    return kind.value_or(is_call ? EventKind::copy_number : EventKind::mutation);
  };

  std::vector<AnonymousPatient> patients;
  for (const auto& [sample, type] : std::views::enumerate(cohort.cancer_type))
    patients.push_back({type, sample >= std::ssize(study.cohort.cancer_type)});
  for (const SampleGroup& group : groups)
    for (const SampleId sample : group.samples)
      if (to_index(sample) < patients.size()) patients[to_index(sample)].group = group.name;
  for (const auto& [gene_index, gene] : std::views::enumerate(genes))
    for (const SampleId sample : cohort.altered[gene])
      patients[to_index(sample)].profile.emplace_back(gene_index, find_kind(gene, sample));
  std::ranges::sort(patients);
  return patients;
}

}  // namespace

Tables make_study_tables(const Study& study, bool includes_hypermutated, const PrivacyFilter& filter) {
  const Cohort cohort = make_displayed_cohort(study, includes_hypermutated);
  Tables tables = filter.make_input_tables();
  tables["gene_facts"] = make_gene_summary_table(study, cohort, filter);
  tables["networks"] = make_network_size_table(study);
  tables["types"] = make_cancer_type_table(study, cohort);
  for (const auto& [name, genes] : study.references) tables["references"].add_row({{"name", name}, {"genes", genes}});
  return tables;
}

Tables make_alteration_tables(const Study& study, bool includes_hypermutated, std::span<const GeneId> genes,
                              std::span<const SampleGroup> groups, std::size_t max_alteration_count) {
  const Cohort cohort = make_displayed_cohort(study, includes_hypermutated);
  Table row_ranges;
  std::vector<std::size_t> next_rows;  // For each gene, its next free row.
  std::size_t row_count = 0;
  for (const GeneId gene : genes) {
    const std::size_t end_row = row_count + cohort.altered[gene].size();
    if (end_row > max_alteration_count) break;
    row_ranges.add_row(
        {{"gene", to_integer(to_index(gene))}, {"first", to_integer(row_count)}, {"end", to_integer(end_row)}});
    next_rows.push_back(std::exchange(row_count, end_row));
  }

  std::vector<std::int64_t> index_deltas(row_count);
  std::vector<std::int64_t> kinds(row_count);
  std::vector<std::int64_t> previous_indices(next_rows.size());
  Table members;
  for (const auto& [patient_index, patient] :
       std::views::enumerate(make_anonymous_patients(study, cohort, genes.first(next_rows.size()), groups))) {
    if (!patient.group.empty()) members.add_row({{"cohort", std::string{patient.group}}, {"index", patient_index}});
    for (const auto& [gene_index, kind] : patient.profile) {
      index_deltas[next_rows[gene_index]] = patient_index - std::exchange(previous_indices[gene_index], patient_index);
      kinds[next_rows[gene_index]++] = std::to_underlying(kind);
    }
  }
  return {{"genes", std::move(row_ranges)},
          {"members", std::move(members)},
          {"alterations", Table{{{"step", std::move(index_deltas)}, {"kind", std::move(kinds)}}}}};
}

}  // namespace driversweep::report
