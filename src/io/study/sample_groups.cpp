#include "io/study/sample_groups.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "core/cohort_names.hpp"
#include "core/format.hpp"
#include "io/study/annotate_samples.hpp"
#include "io/study/overlap.hpp"

namespace driversweep::io {
namespace {

constexpr const char* groups_key = "cohort.groups";
constexpr std::size_t max_group_count = 100;
/// A column with more distinct numbers than this is a measurement.
constexpr std::size_t max_numbered_group_count = 12;
/// Up to this many values are accepted even if most patients have their own.
constexpr std::size_t max_unrepeated_group_count = 4;

GroupColumn read_group_table(LoadContext& context, const CohortFiles& files, const StudyDirectories& directories) {
  const auto& [path, column] = files.groups;
  std::vector<Source> tables = directories.sample_tables;
  tables.append_range(directories.patient_tables);
  if (!path.empty() && (tables.empty() || !std::ranges::contains(files.mutations, path)))
    return read_groups(context, {groups_key, path}, column);
  if (tables.empty())
    throw InputError{
        "cohort.groups names a column but no file, and the mutations have no clinical table; add --groups"};
  if (column.empty()) throw InputError{path, 0, "name the column of groups in its clinical tables with --group-column"};

  GroupColumn groups;
  std::vector<std::string> column_names;
  for (const Source& table : tables) {
    const HeadRow header = read_sample_table_header(context, {groups_key, table.path});
    column_names.append_range(header.cells | std::views::transform(sanitize_text));
    if (!header.find_column(to_column_key(column))) continue;
    GroupColumn table_groups = read_groups(context, {groups_key, table.path}, column);
    groups.name = std::move(table_groups.name);
    groups.values.merge(table_groups.values);
  }
  if (!groups.name.empty()) return groups;
  sort_unique(column_names);
  throw InputError{
      std::format("cohort.groups.column: no clinical table of the study has a column \"{}\"; name one of {}",
                  sanitize_text(column), join(column_names, ", "))};
}

/// Adds an entry for each patient who has none, and whose samples in `values` agree: mutations may name patients where
/// the table names samples.
void add_patient_entries(LoadContext& context, const CohortRows& rows, SampleMap<std::string>& values) {
  SampleMap<std::set<std::string>> values_by_patient;
  for (const auto& [sample, value] : values)
    if (const auto patient = context.samples.get_names().find(find_patient_name(context, sample)))
      values_by_patient[*patient].insert(value);
  for (const std::uint32_t sample : rows.get_all_samples())
    if (const auto entry = values_by_patient.find(sample);
        entry != values_by_patient.end() && entry->second.size() == 1)
      values.try_emplace(sample, *entry->second.begin());
}

/// Returns the entry of `sample`, or else that of its patient.
auto find_group_entry(const LoadContext& context, const SampleMap<std::string>& values, std::uint32_t sample) {
  if (const auto entry = values.find(sample); entry != values.end()) return entry;
  const auto patient = context.samples.get_names().find(normalize_sample_name(find_patient_name(context, sample)).name);
  return patient ? values.find(*patient) : values.end();
}

/// Sets `compared_samples`. A patient with samples in several groups counts in the group that is smallest so far, so
/// that a study of paired samples keeps all its groups. The choice does not depend on alterations.
void select_compared_samples(const LoadContext& context, std::span<const std::uint32_t> sample_numbers,
                             std::vector<SampleGroup>& groups) {
  std::map<std::string, std::map<std::size_t, SampleId>> first_samples;  // By patient, then by group.
  for (const auto& [group_index, group] : std::views::enumerate(groups))
    for (const SampleId sample : group.samples) {
      const std::uint32_t number = sample_numbers[to_index(sample)];
      const std::string_view patient = find_patient_name(context, number);
      // No name contains a tab, so a sample without a patient is never merged with a patient of the same name.
      first_samples[patient.empty() ? '\t' + context.samples.get_names()[number] : std::string{patient}].try_emplace(
          group_index, sample);
    }
  for (const bool is_in_several_groups : {false, true})
    for (const auto& candidates : first_samples | std::views::values) {
      if ((candidates.size() > 1) != is_in_several_groups) continue;
      const auto [group_index, sample] = *std::ranges::min_element(
          candidates, {}, [&](const auto& candidate) { return groups[candidate.first].compared_samples.size(); });
      groups[group_index].compared_samples.push_back(sample);
    }
  for (SampleGroup& group : groups) std::ranges::sort(group.compared_samples);
}

void validate_groups(const std::string& column, std::span<const SampleGroup> groups, std::size_t patient_count) {
  const auto reject_column = [&](const std::string& message) {
    throw InputError{
        std::format("cohort.groups: the column {}{}", column.empty() ? "" : sanitize_text(column) + ' ', message)};
  };
  if (groups.size() == 1)
    reject_column(
        std::format("has the one value \"{}\" in the cohort; give a column with two groups or more, and a "
                    "value to the samples to compare them with",
                    sanitize_text(groups.front().name)));
  const bool is_unrepeated = groups.size() > max_unrepeated_group_count && 2 * groups.size() > patient_count;
  const auto number_count = static_cast<std::size_t>(std::ranges::count_if(groups, is_number, &SampleGroup::name));
  if (number_count > max_numbered_group_count || (is_unrepeated && number_count == groups.size()))
    reject_column(std::format(
        "has {} different numbers, so it is a continuous measurement; divide it into groups, such as low and high, or "
        "if the numbers are labels write them as C1, C2",
        number_count));
  if (is_unrepeated)
    reject_column(
        std::format("has {} different values among {} patients, so it holds identifiers or free text; name a "
                    "column of groups with --group-column",
                    groups.size(), patient_count));
  if (groups.size() > max_group_count)
    reject_column(
        std::format("has {} groups, and the limit is {}; merge the rare ones", groups.size(), max_group_count));
}

/// A group's name is its `cohort` in the results, where it must not stand for other samples.
void rename_ambiguous_groups(Study& study, std::vector<SampleGroup>& groups) {
  for (SampleGroup& group : groups) {
    const std::optional<std::int32_t> cancer_type = find_subcohort(group.name, study);
    if (group.name == full_cohort_name ||
        (cancer_type && list_cohort_samples(cancer_type, study, true) != group.samples))
      group.name += " (group)";
  }
  std::ranges::sort(groups, {}, &SampleGroup::name);
}

void audit_groups(Audit& audit, const Study& study, std::size_t sample_count, std::size_t patient_count) {
  constexpr std::size_t max_listed_count = 12;
  std::vector<std::string> sizes;
  std::size_t grouped_count = 0;
  Counter& hypermutated_counter = audit.get_warning_counter(
      groups_key, "{group has|groups have} only hypermutated samples, so only methods that model burden run on it");
  for (const SampleGroup& group : study.groups) {
    if (sizes.size() < max_listed_count)
      sizes.push_back(std::format("{} ({})", sanitize_text(group.name), group.samples.size()));
    grouped_count += group.samples.size();
    if (to_index(group.samples.front()) >= study.samples.size()) hypermutated_counter.add(group.name);
  }
  if (study.groups.size() > max_listed_count) sizes.emplace_back("...");
  audit.add_entry({groups_key, "groups", std::ssize(study.groups), join(sizes, ", "), false});
  audit.get_warning_counter(groups_key, "{sample has|samples have} no group, and group tests leave them out")
      .add(sample_count - grouped_count);
  audit.get_counter(groups_key, "{sample|samples} left out of group tests: each patient counts once")
      .add(grouped_count - patient_count);
}

}  // namespace

void add_sample_groups(LoadContext& context, const CohortFiles& files, const CohortRows& rows, Study& study) {
  const std::vector<std::uint32_t> sample_numbers = rows.get_all_samples();
  if ((files.groups.path.empty() && files.groups.column.empty()) || sample_numbers.empty()) return;
  GroupColumn column = read_group_table(context, files, rows.study_directories);
  SampleMap<std::string>& values = column.values;
  const std::size_t listed_count = values.size();
  if (values.empty())
    throw InputError{
        std::format("cohort.groups: the column {} has only missing values; name another with --group-column",
                    sanitize_text(column.name))};
  add_patient_entries(context, rows, values);

  std::map<std::string, std::vector<SampleId>> samples_by_value;
  std::set<std::uint32_t> matched_entries;
  for (const auto [index, number] : std::views::enumerate(sample_numbers)) {
    const auto entry = find_group_entry(context, values, number);
    if (entry == values.end()) continue;
    samples_by_value[entry->second].push_back(static_cast<SampleId>(index));
    matched_entries.insert(entry->first);
  }
  const NameTable& names = context.samples.get_names();
  require_overlap(
      make_name_summary(files.groups.path.empty() ? groups_key : files.groups.path, values.size(),
                        [&](std::size_t index) -> auto& {
                          return names[std::next(values.begin(), static_cast<std::ptrdiff_t>(index))->first];
                        }),
      make_name_summary("the cohort", sample_numbers.size(),
                        [&](std::size_t index) -> auto& { return names[sample_numbers[index]]; }),
      matched_entries.size(), "sample",
      "use the same identifiers in both, or add a column PATIENT_ID to the mutations");
  context.audit.get_counter(groups_key, "dropped: not in the cohort")
      .add(listed_count - std::min(listed_count, matched_entries.size()));

  std::vector<SampleGroup> groups;
  groups.reserve(samples_by_value.size());
  for (auto& [name, samples] : samples_by_value) groups.push_back({name, std::move(samples), {}});
  select_compared_samples(context, sample_numbers, groups);
  std::size_t patient_count = 0;
  for (const SampleGroup& group : groups) patient_count += group.compared_samples.size();
  validate_groups(column.name, groups, patient_count);
  rename_ambiguous_groups(study, groups);
  study.groups = std::move(groups);
  study.group_column = std::move(column.name);
  audit_groups(context.audit, study, sample_numbers.size(), patient_count);
}

}  // namespace driversweep::io
