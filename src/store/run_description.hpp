#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::store {

/// The root attributes of a results file. The inputs' digests are in Study::digests.
struct RunAttributes {
  std::string program_version;
  std::string sweep;  ///< The resolved sweep of the latest run, as TOML.
  std::uint64_t seed = 1;
  std::uint64_t task_count = 0;  ///< The number of tasks in `sweep`.

  void serialize(auto& archive) { archive(program_version, sweep, seed, task_count); }
};

/// An input or a setting that results depend on, and that is not among their coordinates.
struct Condition {
  /// Empty if all results depend on the condition. Otherwise its owner, such as one network; two runs must then agree
  /// on it only if both have that scope.
  std::string scope;
  std::string key;
  std::string value;
  std::string file_paths{};  ///< If `value` is a digest, the paths of the files. For messages only; not stored.

  void serialize(auto& archive) { archive(scope, key, value); }
};

/// The scope of a run that has tasks on single groups. A later run may omit the groups, but not change them.
inline constexpr const char* group_tasks_scope = "groups";

/// The inputs and settings of a run.
struct RunDescription {
  RunAttributes attributes;
  std::vector<Condition> conditions;
  GeneNames genes;      ///< The names for the gene ids in `study_tables` and in the run's results.
  Tables study_tables;  ///< Keyed by path in the results file.
  /// If not null, `study_tables` omits the bulk tables, which are made from this study on demand.
  const Study* study = nullptr;

  /// `study_tables` with the bulk tables.
  [[nodiscard]] Tables make_all_tables() const;

  void save(auto& archive) const { archive(attributes, conditions, genes, make_all_tables()); }
  void load(auto& archive) { archive(attributes, conditions, genes, study_tables); }
};

/// `study` must outlive the result.
[[nodiscard]] RunDescription describe_run(RunAttributes attributes, std::vector<Condition> conditions,
                                          const Study& study);

/// The subset of the study that `run` stores; see ResultsFile::get_study().
[[nodiscard]] Study restore_study(const RunDescription& run);

/// Ends the message about an unchanged file that two versions parse differently.
inline constexpr std::string_view parsing_mismatch_message = "is read differently by this version of driversweep";

/// One message per condition that makes `current_run` incompatible with `previous_run`.
[[nodiscard]] std::vector<std::string> describe_differences(const RunDescription& previous_run,
                                                            const RunDescription& current_run);

/// True if `current_run` has groups, and `previous_run` has none or others.
[[nodiscard]] bool has_new_groups(const RunDescription& previous_run, const RunDescription& current_run);

/// True if all differences are in inputs that only scoring reads.
[[nodiscard]] bool has_only_scoring_differences(const RunDescription& previous_run, const RunDescription& current_run);

/// `newest_run` extended by the genes, networks, pathways and scopes that only `older_runs` have.
[[nodiscard]] RunDescription merge_run_descriptions(const RunDescription& newest_run,
                                                    std::span<const RunDescription* const> older_runs);

}  // namespace driversweep::store
