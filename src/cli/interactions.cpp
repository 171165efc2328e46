#include "analysis/interactions/interactions.hpp"

#include <format>
#include <iostream>
#include <print>
#include <utility>

#include "cli/commands.hpp"
#include "core/cohort_names.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/io/load_study.hpp"
#include "io/export/audit_text.hpp"
#include "io/export/write_table.hpp"
#include "report/plot.hpp"
#include "store/output_files.hpp"

namespace driversweep::cli {
namespace {

/// Reads only the inputs that the test uses.
Study load_interaction_study(const io::InputFiles& inputs) {
  io::InputFiles files;
  files.cohort = inputs.cohort;
  if (files.cohort.mutations.empty() && files.cohort.copy_number.empty())
    throw InputError{"there is no cohort to test; give --mutations, or a sweep file"};
  files.cohort.scores = files.cohort.survival = {};
  files.cohort.expression = files.cohort.normal_expression = {};
  return io::load_study(files);
}

CommandTables compute_interaction_tables(const Arguments& arguments) {
  Arguments sweep_arguments = arguments;
  sweep_arguments.values.erase("--top-genes");  // In a sweep, this flag sets a method's parameter.
  const sweep::Sweep sweep = sweep_arguments.load_sweep();
  const std::string image_path = arguments.get_string("--plot");
  const std::string image_format = arguments.has_value("--plot") ? report::get_image_format(image_path) : "";
  Study study = load_interaction_study(sweep.inputs);
  std::cerr << io::format_audit(study.audit);
  if (!sweep.replicate_counts.empty()) std::println(std::cerr, "The replicates are not used: this test is exact.");

  analysis::InteractionOptions options{.cohorts = list_cohorts(study, sweep.cohort_split)};
  if (arguments.has_value("--top-genes")) options.top_gene_count = arguments.get_integer("--top-genes");
  analysis::Interactions interactions = analysis::test_interactions(study, options);
  for (const std::string& note : interactions.notes) std::println(std::cerr, "{}.", note);
  if (interactions.table.get_row_count() == 0)
    throw InputError{"fewer than 2 of the genes are altered; check the symbols in cohort.genes and the mutations"};
  if (!image_format.empty()) {
    store::write_files_atomically({{image_path, report::render_interaction_plot(interactions.table, image_format)}});
    std::println(std::cerr, "Wrote {}.", image_path);
  }
  CommandTables result{{}, std::move(study.genes)};
  result.tables["interactions"] = std::move(interactions.table);
  return result;
}

ExitStatus run_interactions(const Arguments& arguments) {
  const auto [tables, genes] = compute_interaction_tables(arguments);
  io::write_tsv(std::cout, tables.at("interactions"), genes);
  return ExitStatus::success;
}

}  // namespace

Command make_interactions_command() {
  return {
      .name = "interactions",
      .summary = "Test pairs of genes for exclusivity and co-occurrence",
      .details =
          "The test is exact, and allows for cancer type, burden and shared copy-number events. It reads only the "
          "cohort, and no network. To test your own genes, list them in the file of --genes.",
      .examples = {"driversweep interactions --mutations cohort.maf --plot matrix.pdf",
                   "driversweep interactions sweep.toml --top-genes 200",
                   "driversweep interactions --mutations cohort.maf --genes my_genes.txt"},
      .options = {{.name = "--top-genes",
                   .help = std::format("Test the N most often altered genes (default {}, or all of --genes if it "
                                       "lists at most {}, the limit)",
                                       analysis::default_interaction_gene_count, analysis::max_interaction_gene_count),
                   .kind = Option::Kind::integer,
                   .minimum = 2,
                   .maximum = analysis::max_interaction_gene_count},
                  {"--by-cancer-type", "Test each cancer type beside the whole cohort", Option::Kind::flag},
                  {"--by-group", "Test each group of --groups beside the whole cohort", Option::Kind::flag},
                  {"--plot", "Also draw the whole cohort's matrix as .svg, .pdf or .png", Option::Kind::text, "IMAGE"}},
      .sweep_scope = SweepScope::inputs,
      .run = run_interactions,
      .compute_tables = compute_interaction_tables};
}

}  // namespace driversweep::cli
