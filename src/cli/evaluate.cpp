#include "analysis/scores/evaluate.hpp"

#include <array>
#include <format>
#include <iostream>
#include <optional>
#include <print>
#include <utility>

#include "cli/commands.hpp"
#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/io/load_study.hpp"
#include "io/export/audit_text.hpp"
#include "io/export/write_table.hpp"
#include "sweep/execution/progress.hpp"

namespace driversweep::cli {
namespace {

struct EvaluationTable {
  std::string_view table;
  std::string_view prerequisite;
};

constexpr std::array<EvaluationTable, 7> evaluation_tables{
    {{"points", "modules"},
     {"modules", "modules"},
     {"cancer_types", "cohort.cancer_types, with two types or more"},
     {"group_tests", "cohort.groups"},
     {"survival", "cohort.survival"},
     {"survival_curves", "cohort.survival, with some events"},
     {"enrichment", "a GMT file under gene_sets"}}};

std::vector<std::string> get_evaluation_table_names() {
  std::vector<std::string> names;
  names.reserve(evaluation_tables.size());
  for (const EvaluationTable& entry : evaluation_tables) names.emplace_back(entry.table);
  return names;
}

CommandTables compute_evaluation_tables(const Arguments& arguments) {
  sweep::Sweep sweep = arguments.load_sweep();
  if (sweep.inputs.cohort.mutations.empty() && sweep.inputs.cohort.copy_number.empty())
    throw InputError{"there is no cohort to score the modules on; give --mutations, or a sweep file"};
  sweep.inputs.modules = arguments.get_string("MODULES");
  Study study = io::load_study(sweep.inputs);
  std::cerr << io::format_audit(study.audit);

  analysis::EvaluationOptions options{.seed = sweep.seed, .cohort_split = sweep.cohort_split};
  if (!arguments.has_value("--table") || arguments.get_string("--table") == "modules")
    options.replicate_counts = sweep.replicate_counts;
  else if (!sweep.replicate_counts.empty())
    std::println(std::cerr, "The replicates are not used for this table; they give p and q in --table modules.");
  for (const std::string& note : analysis::describe_gene_set_tests(options.replicate_counts, study.modules.size()))
    std::println(std::cerr, "{}.", note);
  std::optional<sweep::ProgressReporter> progress;
  if (const std::size_t count = analysis::count_evaluation_replicates(study, options); count > 0) {
    progress.emplace("replicates", 0, count);
    options.on_progress = [&](std::size_t completed_count) { progress->update(completed_count); };
  }
  Tables tables = analysis::evaluate_modules(study, options);
  return {std::move(tables), std::move(study.genes)};
}

ExitStatus run_evaluate(const Arguments& given_arguments) {
  Arguments arguments = given_arguments;
  arguments.values.try_emplace("--table", 1, arguments.has_value("--replicates") ? "modules" : "points");
  const std::string requested_table = arguments.get_string("--table");
  const auto [tables, genes] = compute_evaluation_tables(arguments);
  if (!tables.contains(requested_table))
    throw InputError{
        std::format("these inputs give no table {}; give {}", requested_table,
                    std::ranges::find(evaluation_tables, requested_table, &EvaluationTable::table)->prerequisite)};
  io::write_tsv(std::cout, tables.at(requested_table), genes);

  std::vector<std::string> other_tables = get_evaluation_table_names();
  std::erase_if(other_tables,
                [&](const std::string& name) { return name == requested_table || !tables.contains(name); });
  std::cerr << std::format("Other tables, for --table: {}\n", join(other_tables, ", "));
  return ExitStatus::success;
}

}  // namespace

Command make_evaluate_command() {
  return {
      .name = "evaluate",
      .summary = "Score and test given gene sets, such as another tool's or another cohort's modules",
      .details =
          "Gives every score that a sweep would give on the same inputs. The modules keep their order. With "
          "--replicates, the table modules has p and q for the exclusivity of each.",
      .examples = {"driversweep evaluate modules.gmt sweep.toml",
                   "driversweep evaluate modules.txt --mutations cohort.maf --network edges.tsv --table modules",
                   "driversweep evaluate modules.gmt --mutations second_cohort.maf --replicates 999"},
      .options = {{.name = "MODULES", .help = "A GMT file, or one module's genes on each line", .is_required = true},
                  {.name = "--table",
                   .help = "The table to print (default points, or with --replicates modules)",
                   .placeholder = "NAME",
                   .choices = get_evaluation_table_names()},
                  {"--replicates",
                   "Test each set against N replicates of stratified_permutation, or of NAME: fixed_margins",
                   Option::Kind::repeated, "[NAME=]N"},
                  {"--by-cancer-type", "Score each cancer type beside the whole cohort", Option::Kind::flag},
                  {"--by-group", "Score each group of --groups beside the whole cohort", Option::Kind::flag}},
      .sweep_scope = SweepScope::inputs,
      .run = run_evaluate,
      .compute_tables = compute_evaluation_tables};
}

}  // namespace driversweep::cli
