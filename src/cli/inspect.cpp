#include <iostream>
#include <utility>

#include "cli/commands.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/io/load_study.hpp"
#include "io/export/audit_text.hpp"
#include "io/export/write_table.hpp"
#include "io/study/hypermutated_cohort.hpp"

namespace driversweep::cli {
namespace {

/// Streams rows in blocks, so that millions of edges are never copied into one Table.
class RowPrinter {
 public:
  explicit RowPrinter(std::vector<std::string> header) : header_{std::move(header)}, columns_(header_.size()) {}

  void add_row(std::initializer_list<std::string_view> cells) {
    constexpr std::size_t rows_per_block = 4096;
    auto column = columns_.begin();
    for (const std::string_view cell : cells) (column++)->emplace_back(cell);
    if (columns_.front().size() == rows_per_block) flush();
  }

  void flush() {
    std::vector<Column> block;
    block.reserve(header_.size());
    for (std::size_t index = 0; index < header_.size(); ++index)
      block.push_back({header_[index], std::exchange(columns_[index], {})});
    io::write_tsv(std::cout, Table{std::move(block)}, {}, std::exchange(is_first_block_, false));
  }

 private:
  std::vector<std::string> header_;
  std::vector<std::vector<std::string>> columns_;
  bool is_first_block_ = true;
};

void require_table_input(bool is_present, const std::string& table, const std::string& flag) {
  if (!is_present) throw InputError{"the table " + table + " has no input; give " + flag};
}

void print_mutations(const Study& study) {
  require_table_input(study.samples.size() > 0, "mutations", "--mutations");
  const auto genes_by_sample = study.cohort.altered.get_transpose(study.samples.size());
  RowPrinter printer{{"sample", "gene"}};
  for (std::size_t index = 0; index < study.samples.size(); ++index)
    for (const GeneId gene : genes_by_sample[to_sample_id(index)])
      printer.add_row({study.samples[to_sample_id(index)], study.genes[gene]});
  printer.flush();
}

void print_samples(const Study& study) {
  require_table_input(study.samples.size() > 0, "samples", "--mutations");
  const auto burden_counts = compute_burdens(study.cohort);
  RowPrinter printer{{"sample", "genes"}};
  for (std::size_t index = 0; index < burden_counts.size(); ++index)
    printer.add_row({study.samples[to_sample_id(index)], std::to_string(burden_counts[index])});
  printer.flush();
}

void print_edges(const Study& study) {
  require_table_input(!study.networks.empty(), "edges", "--network");
  if (study.networks.size() > 1)
    std::cerr << "These are the edges of the first of " << study.networks.size()
              << " networks and cut-offs; --network and --min-confidence choose another.\n";
  RowPrinter printer{{"gene_a", "gene_b"}};
  for (const Edge& edge : study.networks.front().network.get_edges())
    printer.add_row({study.genes[edge.a], study.genes[edge.b]});
  printer.flush();
}

void print_pathways(const Study& study) {
  require_table_input(!study.pathway_inputs.pathways.empty(), "pathways", "--pathways");
  RowPrinter printer{{"pathway", "gene"}};
  for (const Pathway& pathway : study.pathway_inputs.pathways)
    for (const GeneId gene : pathway.genes) printer.add_row({pathway.name, study.genes[gene]});
  printer.flush();
}

void print_genes(const Study& study) {
  RowPrinter printer{{"gene"}};
  if (study.heat_genes)
    for (const GeneId gene : *study.heat_genes) printer.add_row({study.genes[gene]});
  else
    for (const std::string& gene : study.genes.get_all()) printer.add_row({gene});
  printer.flush();
}

Study load_any_study(const io::InputFiles& files) {
  try {
    return io::load_study(files);
  } catch (const io::HypermutatedCohortError&) {
    return io::load_hypermutated_study(files);
  }
}

ExitStatus run_inspect(const Arguments& arguments) {
  io::InputFiles files = arguments.load_sweep().inputs;
  files.keeps_mutation_records = false;  // Records would add the genes that have only silent mutations.
  const Study study = load_any_study(files);
  if (study.digests.empty())
    throw InputError{"there is nothing to inspect; give a sweep file, --mutations, --network, --genes or --pathways"};
  const std::string table = arguments.get_string("--table");
  if (table.empty()) std::cout << io::format_audit(study.audit);
  if (table == "mutations") print_mutations(study);
  if (table == "samples") print_samples(study);
  if (table == "edges") print_edges(study);
  if (table == "pathways") print_pathways(study);
  if (table == "genes") print_genes(study);
  return ExitStatus::success;
}

}  // namespace

Command make_inspect_command() {
  return {.name = "inspect",
          .summary = "Show the inputs as they were understood",
          .details =
              "Prints the audit: the rows that were read, those that were dropped and why, and how many genes the "
              "inputs share. With --table it prints the values themselves. The table genes is the list given as "
              "--genes, or else every gene that an input names.",
          .examples = {"driversweep inspect --mutations cohort.maf.gz --network edges.tsv",
                       "driversweep inspect sweep.toml --table samples"},
          .options = {{.name = "--table",
                       .help = "Print this table in place of the audit",
                       .placeholder = "NAME",
                       .choices = {"mutations", "samples", "edges", "pathways", "genes"}}},
          .sweep_scope = SweepScope::inputs,
          .run = run_inspect};
}

}  // namespace driversweep::cli
