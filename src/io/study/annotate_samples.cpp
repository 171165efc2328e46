#include "io/study/annotate_samples.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "io/formats/read_matrix.hpp"
#include "io/study/overlap.hpp"

namespace driversweep::io {
namespace {

/// Reads `file` if its path is set, otherwise `directory_tables`. An error in those is only a warning, unless
/// `file.column` is set.
template <class Value>
SampleMap<Value> read_tables(LoadContext& context, const std::string& key, const ColumnFile& file,
                             std::span<const Source> directory_tables, const auto& read_table) {
  if (!file.path.empty()) return read_table(context, {key, file.path}, file.column, false);
  SampleMap<Value> values;
  for (const Source& table : directory_tables) {
    try {
      values.merge(read_table(context, table, file.column, file.column.empty()));
    } catch (const InputError&) {
      if (!file.column.empty()) throw;
      context.audit
          .get_warning_counter(table.get_label(),
                               "table not understood, and left out; give it as " + key + " to see why")
          .add();
    }
  }
  return values;
}

/// Returns the entry of `sample` in `values`, falling back to that of its patient.
template <class Value>
auto find_sample_entry(const SampleMap<Value>& values, const CohortRows& rows, std::uint32_t sample) {
  const auto sample_entry = values.find(sample);
  const auto patient_entry = rows.study_directories.patient_by_sample.find(sample);
  return sample_entry != values.end() || patient_entry == rows.study_directories.patient_by_sample.end()
             ? sample_entry
             : values.find(patient_entry->second);
}

/// Rejects a user-specified table whose samples have insufficient overlap with the cohort.
template <class Value>
void validate_table_overlap(const LoadContext& context, const ColumnFile& file, const SampleMap<Value>& values,
                            const Study& study, std::size_t matched_count) {
  if (file.path.empty() || study.samples.size() == 0) return;
  const auto table_names = make_name_summary(file.path, values.size(), [&](std::size_t index) -> auto& {
    return context.samples.get_names()[std::next(values.begin(), static_cast<std::ptrdiff_t>(index))->first];
  });
  const auto cohort_names = make_name_summary("the cohort", study.samples.size(), [&](std::size_t index) -> auto& {
    return study.samples[to_sample_id(index)];
  });
  require_overlap(table_names, cohort_names, matched_count, "sample", "use the same sample identifiers in both");
}

/// Returns the types in the tables of calls, if the cohort has several there. Types match in any case.
SampleMap<std::string> collect_call_types(LoadContext& context, const CohortRows& rows) {
  SampleMap<std::string> types;
  std::map<std::string, std::string> spellings;
  for (const std::uint32_t sample : rows.get_all_samples()) {
    const auto entry = rows.calls.cancer_types.find(sample);
    if (entry == rows.calls.cancer_types.end() || entry->second.empty()) continue;
    const std::string name = is_plain_text(entry->second) ? entry->second : sanitize_text(entry->second);
    auto& [key, spelling] = *spellings.try_emplace(to_upper_case(name), name).first;
    spelling = std::min(spelling, name);
    types[sample] = key;
  }
  if (spellings.size() < 2) return {};
  for (std::string& type : types | std::views::values) type = spellings[type];
  context.audit
      .get_counter(cohort_label, "{sample takes its|samples take their} cancer type from the table of mutations")
      .add(types.size());
  return types;
}

void add_cancer_types(LoadContext& context, const ColumnFile& file, const CohortRows& rows, Study& study) {
  const StudyDirectories& directories = rows.study_directories;
  auto types =
      read_tables<std::string>(context, "cohort.cancer_types", file, directories.sample_tables, read_cancer_types);
  if (file.path.empty() && types.size() < rows.samples.size())
    types.merge(
        read_tables<std::string>(context, "cohort.cancer_types", file, directories.patient_tables, read_cancer_types));
  if (file.path.empty() && types.empty()) types = collect_call_types(context, rows);
  for (const std::uint32_t sample : rows.samples)
    if (const auto type = find_sample_entry(types, rows, sample); type != types.end())
      study.cancer_types.push_back(type->second);
  const std::size_t typed_sample_count = study.cancer_types.size();
  validate_table_overlap(context, file, types, study, typed_sample_count);
  sort_unique(study.cancer_types);
  std::set<std::string> hypermutated_types;
  for (const std::uint32_t sample : rows.hypermutated_samples)
    if (const auto type = find_sample_entry(types, rows, sample);
        type != types.end() && !std::ranges::binary_search(study.cancer_types, type->second))
      hypermutated_types.insert(type->second);
  Counter& hypermutated_type_counter = context.audit.get_warning_counter(
      cohort_label,
      "{cancer type has|cancer types have} only hypermutated samples, so only methods that model burden run on it");
  for (const std::string& type : hypermutated_types) hypermutated_type_counter.add(type);
  study.cancer_types.append_range(hypermutated_types);
  std::ranges::sort(study.cancer_types);
  const auto find_type_index = [&](std::uint32_t sample) {
    const auto type = find_sample_entry(types, rows, sample);
    if (type == types.end()) return Cohort::no_type;
    return static_cast<std::int32_t>(std::ranges::lower_bound(study.cancer_types, type->second) -
                                     study.cancer_types.begin());
  };
  for (const std::uint32_t sample : rows.samples) study.cohort.cancer_type.push_back(find_type_index(sample));
  for (const std::uint32_t sample : rows.hypermutated_samples)
    study.hypermutated.cohort.cancer_type.push_back(find_type_index(sample));
  if (typed_sample_count > 0)
    context.audit.get_warning_counter(cohort_label, "{sample has|samples have} no cancer type")
        .add(rows.samples.size() - typed_sample_count);
}

/// Returns the patient prefix of an MSK-IMPACT sample id such as "P-0000149-T02-IM3"; empty for any other `name`.
std::string_view find_patient_prefix(std::string_view name) {
  constexpr std::string_view pattern = "P-#######-T##";
  const std::size_t start = name.find("P-");
  const auto matches = [](char c, char expected) { return expected == '#' ? c >= '0' && c <= '9' : c == expected; };
  if (start == std::string_view::npos || !std::ranges::equal(name.substr(start, pattern.size()), pattern, matches))
    return {};
  return name.substr(0, start + pattern.rfind('-'));
}

/// Numbers the patients in the order of their first samples.
void add_patients(LoadContext& context, const CohortRows& rows, Study& study) {
  NameTable patients;
  std::size_t cohort_patient_count = 0;
  for (const std::uint32_t sample : rows.get_all_samples()) {
    const std::string& sample_name = context.samples.get_names()[sample];
    const std::string_view name = find_patient_name(context, sample);
    // No name contains a tab, so a sample without a patient is never merged with a patient of the same name.
    study.patients.push_back(name.empty() ? patients.add('\t' + sample_name) : patients.add(name));
    if (study.patients.size() == rows.samples.size()) cohort_patient_count = patients.size();
  }
  if (patients.size() == study.patients.size()) study.patients.clear();
  if (cohort_patient_count < rows.samples.size())
    context.audit.add_entry({cohort_label,
                             "{patient|patients}; tests and resampling treat a patient's samples as one unit",
                             static_cast<std::int64_t>(cohort_patient_count), "", false});
}

/// Counts each patient once, under the first sample.
void drop_repeated_survival(Study& study) {
  if (study.patients.empty()) return;
  std::set<std::uint32_t> seen_patients;
  std::erase_if(study.survival, [&](const SurvivalRecord& record) {
    return !seen_patients.insert(study.patients[to_index(record.sample)]).second;
  });
}

/// A patient's row is used once, for the first sample.
void add_survival(LoadContext& context, const ColumnFile& file, const CohortRows& rows, Study& study) {
  const auto records =
      read_tables<FollowUp>(context, "cohort.survival", file, rows.study_directories.patient_tables, read_survival);
  std::set<std::uint32_t> seen_patients;
  for (const auto [index, sample] : std::views::enumerate(rows.get_all_samples())) {
    const auto record = find_sample_entry(records, rows, sample);
    if (record != records.end() && seen_patients.insert(record->first).second)
      study.survival.push_back({static_cast<SampleId>(index), record->second.time, record->second.has_event});
  }
  validate_table_overlap(context, file, records, study, seen_patients.size());
}

/// Returns the study id of `name`, which may be a hypermutated sample.
std::optional<SampleId> find_study_sample(std::string_view name, const Study& study) {
  if (const auto sample = study.samples.find(name)) return sample;
  const std::vector<std::string>& names = study.hypermutated.names;
  const auto match =
      std::ranges::lower_bound(names, name, {}, [](const std::string& text) { return std::string_view{text}; });
  if (match == names.end() || *match != name) return std::nullopt;
  return to_sample_id(study.samples.size() + static_cast<std::size_t>(match - names.begin()));
}

/// Maps "P1-Tumor" and "P1-Normal" to patient P1, unless `study` has a sample with the full `name`.
std::optional<SampleId> find_patient(std::string_view name, const Study& study) {
  if (const auto sample = find_study_sample(name, study)) return sample;
  const std::size_t separator_position = name.find_last_of("-.");
  if (separator_position == std::string_view::npos ||
      !is_in_token_list(to_lower_case(name.substr(separator_position + 1)), "cancer tumor tumour normal"))
    return std::nullopt;
  return find_study_sample(name.substr(0, separator_position), study);
}

}  // namespace

std::string_view find_patient_name(const LoadContext& context, std::uint32_t sample) {
  const auto entry = context.patient_names.find(sample);
  return entry != context.patient_names.end() ? entry->second
                                              : find_patient_prefix(context.samples.get_names()[sample]);
}

void annotate_samples(LoadContext& context, const CohortFiles& files, const CohortRows& rows, Study& study) {
  const auto to_names =
      std::views::transform([&](std::uint32_t sample) { return context.samples.get_names()[sample]; }) |
      std::ranges::to<std::vector>();
  study.samples = SampleNames{rows.samples | to_names};
  study.hypermutated.names = rows.hypermutated_samples | to_names;
  add_cancer_types(context, files.cancer_types, rows, study);
  add_survival(context, files.survival, rows, study);
  add_patients(context, rows, study);
  drop_repeated_survival(study);
}

Expression make_expression(LoadContext& context, std::vector<Matrix> matrices, std::size_t normal_file_count,
                           const Study& study) {
  Expression expression;
  if (matrices.empty()) return expression;
  for (std::size_t file_index = 0; file_index < matrices.size(); ++file_index) {
    const Matrix& matrix = matrices[file_index];
    Counter& normal_counter = context.audit.get_counter(matrix.name, "{column is|columns are} normal tissue");
    Counter& matched_counter =
        context.audit.get_counter(matrix.name, "{column is a tumour|columns are tumours} of the cohort");
    for (const std::string& column : matrix.columns) {
      const NormalizedName sample = normalize_sample_name(column);
      const bool is_normal =
          sample.status == NameStatus::normal_tissue || file_index + normal_file_count >= matrices.size();
      expression.is_normal.push_back(is_normal ? 1 : 0);
      expression.sample.push_back(find_patient(sample.name, study));
      if (is_normal) normal_counter.add();
      if (!is_normal && expression.sample.back()) matched_counter.add();
    }
    if (matched_counter.get_count() == 0 && normal_counter.get_count() < matrix.columns.size() &&
        study.samples.size() > 0)
      context.audit
          .get_warning_counter(matrix.name, "{tumour column matches|tumour columns match} no sample of the cohort")
          .add(matrix.columns.size() - normal_counter.get_count());
  }
  expression.matrix = join_columns(std::move(matrices));
  return expression;
}

}  // namespace driversweep::io
