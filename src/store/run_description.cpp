#include "store/run_description.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <functional>

#include "core/format.hpp"
#include "driversweep/core/schema.hpp"
#include "store/study_tables.hpp"

namespace driversweep::store {
namespace {

/// Appends the elements of `older_items` whose key was not in `items`. Returns true if any was appended.
template <class T>
bool append_missing_items(std::vector<T>& items, const std::vector<T>& older_items, auto get_key) {
  const std::size_t original_size = items.size();
  for (const T& item : older_items) {
    const auto has_same_key = [&](const T& other) { return std::invoke(get_key, other) == std::invoke(get_key, item); };
    if (std::ranges::none_of(std::span{items}.first(original_size), has_same_key)) items.push_back(item);
  }
  return items.size() > original_size;
}

bool has_scope(const RunDescription& run, const std::string& scope) {
  return std::ranges::find(run.conditions, scope, &Condition::scope) != run.conditions.end();
}

const Condition* find_condition(const RunDescription& run, const std::string& key) {
  const auto iterator = std::ranges::find(run.conditions, key, &Condition::key);
  return iterator == run.conditions.end() ? nullptr : &*iterator;
}

/// Compares the names of samples, cancer types and genes, because ids differ between runs.
bool is_same_cohort(const RunDescription& previous_run, const RunDescription& current_run) {
  const Table& previous_samples = previous_run.study_tables.at("study/samples");
  const Table& samples = current_run.study_tables.at("study/samples");
  const auto is_same_gene = [&](GeneId a, GeneId b) { return previous_run.genes[a] == current_run.genes[b]; };
  const auto is_same_gene_list = [&](const Genes& a, const Genes& b) { return std::ranges::equal(a, b, is_same_gene); };
  return std::ranges::equal(previous_samples.get_texts("sample"), samples.get_texts("sample")) &&
         std::ranges::equal(previous_samples.get_texts("cancer_type"), samples.get_texts("cancer_type")) &&
         std::ranges::equal(previous_samples.get_gene_lists("genes"), samples.get_gene_lists("genes"),
                            is_same_gene_list);
}

/// Pairs of a sweep key and a message that describes how two runs differ in it.
using Mismatches = std::vector<std::pair<std::string, std::string>>;

/// Another program version may parse the same files differently. Networks are compared by edge count only.
Mismatches find_parsing_mismatches(const RunDescription& previous_run, const RunDescription& current_run) {
  const std::string message{parsing_mismatch_message};
  Mismatches mismatches;
  if (!is_same_cohort(previous_run, current_run)) mismatches.emplace_back(schema::cohort, message);
  if (!previous_run.study_tables.contains("study/networks") || !current_run.study_tables.contains("study/networks"))
    return mismatches;
  const Table& previous_networks = previous_run.study_tables.at("study/networks");
  const Table& networks = current_run.study_tables.at("study/networks");
  const auto format_variant_key = [](const Table& table, std::size_t row) {
    return std::format("{} {}", table.get_cells(schema::network)[row],
                       format_real(table.get_cells(schema::min_confidence)[row]));
  };
  for (std::size_t previous_row = 0; previous_row < previous_networks.get_row_count(); ++previous_row)
    for (std::size_t current_row = 0; current_row < networks.get_row_count(); ++current_row)
      if (previous_networks.get_integers("edges")[previous_row] != networks.get_integers("edges")[current_row] &&
          format_variant_key(previous_networks, previous_row) == format_variant_key(networks, current_row))
        mismatches.emplace_back("networks." + previous_networks.get_cells(schema::network)[previous_row], message);
  sort_unique(mismatches);
  return mismatches;
}

Mismatches find_mismatches(const RunDescription& previous_run, const RunDescription& current_run) {
  Mismatches mismatches;
  for (const Condition& previous_condition : previous_run.conditions)
    if (has_scope(current_run, previous_condition.scope) &&
        find_condition(current_run, previous_condition.key) == nullptr)
      mismatches.emplace_back(previous_condition.key, "is no longer given");
  for (const auto& [scope, key, value, file_paths] : current_run.conditions) {
    const Condition* previous_condition = find_condition(previous_run, key);
    if (previous_condition == nullptr && has_scope(previous_run, scope))
      mismatches.emplace_back(key, "was not given before");
    if (previous_condition == nullptr || previous_condition->value == value) continue;
    mismatches.emplace_back(key, file_paths.empty()
                                     ? std::format("was {} and is now {}", previous_condition->value, value)
                                     : std::format("has other contents ({})", file_paths));
  }
  if (mismatches.empty() && has_scope(previous_run, group_tasks_scope) && has_new_groups(previous_run, current_run))
    mismatches.emplace_back("cohort.groups", "has other groups than those that were run with cohort.by");
  return mismatches.empty() ? find_parsing_mismatches(previous_run, current_run) : mismatches;
}

Study to_remapped_study(const RunDescription& run, const GeneNames& genes) {
  if (run.study != nullptr) return to_study(to_study_tables(*run.study), run.genes, genes);
  return to_study(run.study_tables, run.genes, genes);
}

void add_missing_inputs(Study& study, const Study& older_study) {
  append_missing_items(study.networks, older_study.networks,
                       [](const NetworkVariant& variant) { return std::tie(variant.name, variant.min_confidence); });
  if (study.mutations.empty()) study.mutations = older_study.mutations;
  if (study.pathway_inputs.pathways.empty()) study.pathway_inputs = older_study.pathway_inputs;
  const bool inherits_groups = study.groups.empty() && !older_study.groups.empty();
  if (inherits_groups) {
    study.groups = older_study.groups;
    study.group_column = older_study.group_column;
  }
  std::vector<InputDigest> older_digests = older_study.digests;
  if (!inherits_groups)
    std::erase_if(older_digests, [](const InputDigest& input) { return input.key == "cohort.groups"; });
  if (append_missing_items(study.digests, older_digests, &InputDigest::key) || inherits_groups)
    append_missing_items(study.audit, older_study.audit, &AuditEntry::input);
}

}  // namespace

Tables RunDescription::make_all_tables() const { return study != nullptr ? to_study_tables(*study) : study_tables; }

RunDescription describe_run(RunAttributes attributes, std::vector<Condition> conditions, const Study& study) {
  return {std::move(attributes), std::move(conditions), study.genes, to_summary_tables(study), &study};
}

Study restore_study(const RunDescription& run) { return to_remapped_study(run, run.genes); }

std::vector<std::string> describe_differences(const RunDescription& previous_run, const RunDescription& current_run) {
  std::vector<std::string> messages;
  for (const auto& [key, message] : find_mismatches(previous_run, current_run))
    messages.push_back(std::format("{} {}", key, message));
  return messages;
}

bool has_new_groups(const RunDescription& previous_run, const RunDescription& current_run) {
  const auto groups = current_run.study_tables.find("study/groups");
  if (groups == current_run.study_tables.end()) return false;
  const auto previous_groups = previous_run.study_tables.find("study/groups");
  if (previous_groups == previous_run.study_tables.end()) return true;
  return !std::ranges::equal(previous_groups->second.get_texts("group"), groups->second.get_texts("group"));
}

bool has_only_scoring_differences(const RunDescription& previous_run, const RunDescription& current_run) {
  constexpr std::array scoring_prefixes{"references.", "gene_sets.", "cohort.survival", "cohort.expression",
                                        "cohort.normal_expression"};
  return std::ranges::all_of(find_mismatches(previous_run, current_run), [&](const auto& mismatch) {
    return std::ranges::any_of(scoring_prefixes,
                               [&](const char* prefix) { return mismatch.first.starts_with(prefix); });
  });
}

RunDescription merge_run_descriptions(const RunDescription& newest_run,
                                      std::span<const RunDescription* const> older_runs) {
  std::vector<std::string> names(newest_run.genes.get_all().begin(), newest_run.genes.get_all().end());
  for (const RunDescription* run : older_runs) {
    std::vector<std::string> merged_names;
    std::ranges::set_union(names, run->genes.get_all(), std::back_inserter(merged_names));
    names = std::move(merged_names);
  }
  const GeneNames genes{std::move(names)};
  Study study = to_remapped_study(newest_run, genes);
  std::vector<Condition> conditions = newest_run.conditions;
  for (const RunDescription* run : older_runs) {
    add_missing_inputs(study, to_remapped_study(*run, genes));
    append_missing_items(conditions, run->conditions, &Condition::scope);
  }
  return {newest_run.attributes, std::move(conditions), genes, to_study_tables(study)};
}

}  // namespace driversweep::store
