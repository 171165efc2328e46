#include "io/formats/read_clinical.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>
#include <utility>

#include "core/format.hpp"

namespace driversweep::io {
namespace {

/// Consumes the header, if a row contains a sample column key or any of `other_keys`, and returns the sample column
/// index.
std::size_t find_sample_column(const LoadContext& context, Input& input, std::string_view other_keys) {
  const auto is_header = [&](const HeadRow& row) {
    // A data row may contain a header key such as "case" or "cancer".
    if (context.samples.get_names().find(normalize_sample_name(row[0]).name)) return false;
    return row.cells.size() > 1 && (row.find_column(columns::sample) || row.find_column(other_keys));
  };
  if (!input.find_header(is_header)) input.skip_title();
  if (!input.get_header().find_column(columns::sample)) input.allow_row_names();
  return input.get_header().find_column(columns::sample).value_or(0);
}

/// Returns a test for a header with a column of samples and one of `keys`.
RowPredicate make_header_test(std::string keys) {
  return [column_keys = std::move(keys)](const HeadRow& row) {
    return row.find_column(columns::sample) && row.find_column(column_keys);
  };
}

/// Reads all rows; `parse_row_value` returns nullopt for a missing value.
template <class Value>
SampleMap<Value> read_sample_values(Input& input, std::size_t sample_column, const auto& parse_row_value) {
  SampleMap<Value> values;
  std::set<std::uint32_t> conflicts;
  Counter& missing_counter = input.get_counter("dropped: a value is missing");
  const std::size_t patient_column = input.get_header().find_column(columns::patient).value_or(sample_column);
  while (input.read_next_row()) {
    input.require_columns(sample_column + 1);
    const auto sample = input.resolve_sample(input[sample_column]);
    if (!sample) continue;
    if (patient_column != sample_column) input.get_context().record_patient(*sample, input[patient_column]);
    const std::optional<Value> value = parse_row_value();
    if (!value)
      missing_counter.add();
    else if (values.try_emplace(*sample, *value).first->second != *value)
      conflicts.insert(*sample);
  }
  for (const std::uint32_t sample : conflicts) values.erase(sample);
  input.get_warning_counter("{sample|samples} dropped: rows disagree").add(conflicts.size());
  return values;
}

/// Reads the names in `column`. "Luad" and "LUAD" are one label, under the spelling that sorts first.
SampleMap<std::string> read_sample_labels(Input& input, std::size_t sample_column, std::size_t column,
                                          NameDictionary labels, bool (*is_missing_label)(std::string_view)) {
  std::map<std::string, std::string> spellings;
  auto values = read_sample_values<std::string>(input, sample_column, [&]() -> std::optional<std::string> {
    input.require_unsplit_names(std::max<std::size_t>(input.get_header().width, 2));
    if (is_missing_label(input[column])) return std::nullopt;
    const auto label = input.resolve_name(labels, input[column]);
    if (!label) return std::nullopt;
    const std::string& name = labels.get_names()[*label];
    auto& [key, spelling] = *spellings.try_emplace(to_upper_case(name), name).first;
    spelling = std::min(spelling, name);
    return key;
  });
  for (auto& entry : values) entry.second = spellings[entry.second];
  return values;
}

/// "None" is a value of many clinical variables, such as treatment; so are "[0,50]", and "-" beside "+".
bool is_missing_group(std::string_view text) {
  const bool is_interval = text.starts_with('[') && is_number(text.substr(1, text.find(',') - 1));
  if (text == "-" || equals_ignore_case(text, "none") || is_interval) return false;
  return is_missing(text) || is_spreadsheet_error(text) ||
         is_in_token_list(to_column_key(text),
                          "missing notavailable unavailable notapplicable notreported notevaluated notassessed "
                          "notdetermined notdone notknown notspecified nodata unk nd");
}

/// pandas writes the labels 1 and 2 as 1.0 and 2.0 in a column that has missing values.
NormalizedName normalize_group_name(std::string_view text) {
  if (text.ends_with(".0") && is_number(text)) text.remove_suffix(2);
  return text == "-" ? NormalizedName{"-"} : normalize_plain_name(text);
}

/// Numbers that no header declares to be types are measurements, such as ages, unless they repeat as labels do.
void reject_measurements(const Input& input, std::size_t column) {
  std::set<std::string_view> values;
  for (const HeadRow& row : input.get_head_rows()) {
    if (is_missing(row[column])) continue;
    if (!is_number(row[column])) return;
    values.insert(row[column]);
  }
  if (values.size() > 2 && 2 * values.size() > input.get_head_rows().size())
    input.reject_row(
        "no column is headed cancer_type, and the second holds numbers; name the column of types in "
        "cohort.cancer_types.column");
}

/// cBioPortal writes "1:DECEASED".
std::optional<bool> parse_survival_event(const Input& input, std::size_t column) {
  const std::string_view cell = input[column];
  const std::string status_key = to_column_key(cell);
  const double number = parse_number(cell.substr(0, cell.find(':')));
  if (number == 1 ||
      is_in_token_list(status_key, "dead deceased died true yes event recurredprogressed recurred progression"))
    return true;
  if (number == 0 || is_in_token_list(status_key, "alive living false no censored diseasefree")) return false;
  if (is_missing(cell) || status_key == "notreported") return std::nullopt;
  input.reject_row(
      std::format("the status \"{}\" is not known; write 1 for an event and 0 for none", sanitize_text(cell)));
}

/// Header keys of an endpoint's event and time columns.
struct EndpointKeys {
  std::string event;
  std::string time;
  bool is_overall_survival = false;
};

EndpointKeys make_endpoint_keys(std::string_view endpoint) {
  const std::string name = endpoint.empty() ? "os" : to_column_key(endpoint);
  EndpointKeys keys{std::format("{0}status {0}event {0}", name), std::format("{0}time {0}months {0}days", name),
                    name == "os"};
  if (keys.is_overall_survival) {
    keys.event += " overallsurvivalstatus vitalstatus demographicvitalstatus vitalstatusdemographic event status";
    keys.time +=
        " overallsurvivalmonths overallsurvival survivaltime time days months daystolastfollowup "
        "diagnosesdaystolastfollowup daystolastfollowupdiagnoses";
  }
  return keys;
}

}  // namespace

SampleMap<std::string> read_cancer_types(LoadContext& context, const Source& source, std::string_view column,
                                         bool is_optional) {
  constexpr std::string_view type_keys =
      "cancertype tumortype tumourtype cancertypeacronym cancertypeabbreviation type cancer study project projectid "
      "projectprojectid "
      "cohort disease subtype";
  const std::string keys = column.empty() ? std::string{type_keys} : to_column_key(column);
  Input input{context, source, make_header_test(keys)};
  const std::size_t sample_column = find_sample_column(context, input, keys);
  auto type_column = column.empty() ? input.get_header().find_column(is_optional ? "cancertype" : type_keys)
                                    : input.find_named_column(column);
  if (!type_column && is_optional) return {};
  if (!type_column && (input.has_header() ? input.get_header() : input.get_head_rows().back()).cells.size() != 2)
    input.reject_row("the cancer type column is ambiguous; name it in cohort.cancer_types.column");
  if (!type_column) {
    type_column = 1 - sample_column;
    reject_measurements(input, *type_column);
  }

  auto values =
      read_sample_labels(input, sample_column, *type_column, {"cancer type", normalize_plain_name}, is_missing);
  input.finish("cancer types", false, {input.get_header()[*type_column]});
  return values;
}

GroupColumn read_groups(LoadContext& context, const Source& source, std::string_view column) {
  const std::string keys = column.empty() ? "group groups" : to_column_key(column);
  Input input{context, source, make_header_test(keys)};
  const std::size_t sample_column = find_sample_column(context, input, keys);
  const HeadRow& header = input.get_header();
  std::optional group_column = column.empty() ? header.find_column(keys) : input.find_named_column(column);
  if (!group_column && (input.has_header() ? header : input.get_head_rows().back()).cells.size() != 2)
    input.reject_row(
        std::format("the column of groups is ambiguous; name it with --group-column or cohort.groups.column{}",
                    input.has_header()
                        ? ": " + join(header.cells | std::views::take(40) | std::views::transform(sanitize_text), ", ")
                        : ""));
  if (!group_column) group_column = 1 - sample_column;

  GroupColumn groups{
      std::string{header[*group_column]},
      read_sample_labels(input, sample_column, *group_column, {"group", normalize_group_name}, is_missing_group)};
  if (!std::ranges::contains(groups.values | std::views::values, "+"))
    input.get_counter("dropped: a value is missing").add(std::erase_if(groups.values, [](const auto& entry) {
      return entry.second == "-";
    }));
  input.finish("groups", false, {groups.name});
  return groups;
}

HeadRow read_sample_table_header(LoadContext& context, const Source& source) {
  Input input{context, source};
  find_sample_column(context, input, columns::patient);
  return input.get_header();
}

SampleMap<FollowUp> read_survival(LoadContext& context, const Source& source, std::string_view endpoint,
                                  bool is_optional) {
  const EndpointKeys keys = make_endpoint_keys(endpoint);
  Input input{context, source, make_header_test(keys.time)};
  const std::size_t sample_column = find_sample_column(context, input, keys.time);
  const HeadRow& header = input.get_header();
  const auto event_column = header.find_column(keys.event);
  const auto time_column = header.find_column(keys.time);
  if (is_optional && (!event_column || !time_column)) return {};
  if (!event_column || !time_column)
    input.reject_row(
        std::format("there are no columns for the endpoint {0}; name them {0} and {0}.time, or {0}_STATUS and "
                    "{0}_MONTHS, or name another endpoint in cohort.survival.column",
                    endpoint.empty() ? "OS" : sanitize_text(endpoint)));
  // The GDC stores the time of death in a separate column.
  const auto death_time_column = header.keys[*time_column].contains("daystolastfollowup")
                                     ? header.find_column("daystodeath demographicdaystodeath daystodeathdemographic")
                                     : std::nullopt;

  auto values = read_sample_values<FollowUp>(input, sample_column, [&]() -> std::optional<FollowUp> {
    const auto event = parse_survival_event(input, *event_column);
    auto time = death_time_column && event == true ? input.get_number(*death_time_column) : std::nullopt;
    if (!time) time = input.get_number(*time_column);
    return event && time >= 0.0 ? std::optional{FollowUp{*time, *event}} : std::nullopt;
  });
  input.finish("survival", false, {header[*event_column], header[*time_column]});
  return values;
}

SampleMap<std::string> read_sample_column(LoadContext& context, const Source& source, std::string_view keys) {
  Input input{context, source};
  const std::size_t sample_column = find_sample_column(context, input, keys);
  const auto value_column = input.get_header().find_column(keys);
  if (!value_column) return {};
  auto values =
      read_sample_values<std::string>(input, sample_column, [&] { return std::string{input[*value_column]}; });
  input.record_digest();
  return values;
}

}  // namespace driversweep::io
