#include "randomize/simulate.hpp"

#include <filesystem>
#include <format>
#include <fstream>
#include <iterator>
#include <map>
#include <print>
#include <stdexcept>

#include "cli/commands.hpp"
#include "cli/quote_path.hpp"
#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "store/output_files.hpp"

namespace driversweep::cli {
namespace {

constexpr std::string_view simulated_sweep_template =
    R"(# A small sweep over a simulated cohort. truth.tsv lists what was planted.
seed = {}

[cohort]
mutations = "mutations.maf"
copy_number = "copy_number.tsv"
cancer_types = "cancer_types.tsv"
survival = "survival.tsv"
expression = "expression.tsv"

[networks.simulated]
edges = "network.tsv"

[references]
known = "known_genes.txt"

[gene_sets]
processes = "gene_sets.gmt"

[driverwalk]

[mexcowalk]
beta = [0.3, 0.4, 0.5]
theta = [0.6, 0.7]
k_total = [25, 50, 100]

[cdpminer]
pathways = "pathways.gmt"
alpha = [3, 12]
beta = [0.3, 3]
pairs = 5
top_genes = 300
dimensions = 20
epochs = 100
starts = 4

[replicates]
stratified_permutation = 39
bootstrap = 10
)";

std::string format_gene_cells(std::span<const GeneId> genes, const GeneNames& names) {
  std::string text;
  for (const GeneId gene : genes) text += '\t' + names[gene];
  return text;
}

std::string format_gmt(std::span<const Pathway> sets, const GeneNames& names) {
  std::string text;
  for (const Pathway& set : sets)
    text += std::format("{}\tsimulated{}\n", set.name, format_gene_cells(set.genes, names));
  return text;
}

std::string format_expression(const Matrix& matrix, const GeneNames& names) {
  std::string text = "gene";
  for (const std::string& column : matrix.columns) text += '\t' + column;
  for (std::size_t row = 0; row < matrix.rows.size(); ++row) {
    text += '\n' + names[to_gene_id(matrix.rows[row])];
    for (const float value : matrix.get_row(row)) std::format_to(std::back_inserter(text), "\t{:.2f}", value);
  }
  text += '\n';
  return text;
}

std::string format_truth(const randomize::Simulation& simulation) {
  const GeneNames& names = simulation.study.genes;
  std::string text = "kind\tnumber\tpathway_a\tpathway_b\tgenes\n";
  for (std::size_t index = 0; index < simulation.modules.size(); ++index)
    text += std::format("module\t{}\t\t\t{}\n", index + 1, names.join_names(simulation.modules[index]));
  for (std::size_t index = 0; index < simulation.pairs.size(); ++index) {
    const auto& [first, second] = simulation.pairs[index];
    Genes genes = first.genes;
    genes.insert(genes.end(), second.genes.begin(), second.genes.end());
    sort_unique(genes);
    text += std::format("pair\t{}\t{}\t{}\t{}\n", index + 1, first.name, second.name, names.join_names(genes));
  }
  return text;
}

/// One line for each sample, with its mutated genes or, if `lists_copy_number`, its amplified and deleted genes.
std::string format_sample_lists(const Study& study, bool lists_copy_number) {
  std::string text;
  const auto events_by_sample = study.event_samples.get_transpose(study.samples.size());
  for (std::size_t sample = 0; sample < study.samples.size(); ++sample) {
    text += study.samples[to_sample_id(sample)];
    for (const EventId id : events_by_sample[to_sample_id(sample)]) {
      const Event& event = study.events[to_index(id)];
      if (is_copy_number(event.kind) != lists_copy_number) continue;
      text += format_gene_cells(event.genes, study.genes);
      if (lists_copy_number) text += event.kind == EventKind::amplification ? "(A)" : "(D)";
    }
    text += '\n';
  }
  return text;
}

std::string format_maf(const Study& study) {
  struct Consequence {
    std::string_view classification;
    std::string_view new_residue;
  };
  const std::map<VariantClass, Consequence> consequences{{VariantClass::silent, {"Silent", "A"}},
                                                         {VariantClass::missense, {"Missense_Mutation", "V"}},
                                                         {VariantClass::nonsense, {"Nonsense_Mutation", "*"}},
                                                         {VariantClass::frameshift, {"Frame_Shift_Del", "fs"}},
                                                         {VariantClass::splice_site, {"Splice_Site", "_splice"}}};
  constexpr std::string_view bases = "-ACGT";
  std::string text =
      "Hugo_Symbol\tChromosome\tStart_Position\tReference_Allele\tTumor_Seq_Allele2\tVariant_Classification\t"
      "Tumor_Sample_Barcode\tProtein_Change\n";
  for (const Mutation& record : study.mutations) {
    const auto [classification, new_residue] = consequences.at(record.variant_class);
    std::format_to(std::back_inserter(text), "{}\t{}\t{}\t{}\t{}\t{}\t{}\tp.A{}{}\n", study.genes[record.gene],
                   record.chromosome, record.position, bases[to_index(record.reference_allele)],
                   bases[to_index(record.alternate_allele)], classification, study.samples[record.sample], record.codon,
                   new_residue);
  }
  return text;
}

std::string format_decoys(const randomize::Simulation& simulation) {
  const GeneNames& names = simulation.study.genes;
  return std::format("kind\tgenes\nindependent drivers\t{}\nlong passengers\t{}\n",
                     names.join_names(simulation.independent_drivers), names.join_names(simulation.long_passengers));
}

std::string format_cancer_types(const Study& study) {
  std::string text = "sample\tcancer_type\n";
  for (std::size_t sample = 0; sample < study.samples.size(); ++sample)
    text += std::format("{}\t{}\n", study.samples[to_sample_id(sample)],
                        study.cancer_types[static_cast<std::size_t>(study.cohort.cancer_type[sample])]);
  return text;
}

std::string format_survival(const Study& study) {
  std::string text = "sample\ttime\tevent\n";
  for (const auto& [sample, time, event] : study.survival)
    text += std::format("{}\t{}\t{:d}\n", study.samples[sample], format_real(time), event);
  return text;
}

std::string format_network(const Network& network, const GeneNames& names) {
  std::string text = "gene_a\tgene_b\tconfidence\n";
  for (const auto& [a, b, confidence] : network.get_edges())
    std::format_to(std::back_inserter(text), "{}\t{}\t{}\n", names[a], names[b], format_real(confidence));
  return text;
}

/// Maps each file name to its content.
std::map<std::string, std::string> make_simulation_files(const randomize::Simulation& simulation, std::uint64_t seed) {
  const Study& study = simulation.study;
  std::map<std::string, std::string> files;  // An initializer list would copy each string.
  files["network.tsv"] = format_network(study.networks.front().network, study.genes);
  files["mutations.maf"] = format_maf(study);
  files["mutations.tsv"] = format_sample_lists(study, false);
  files["copy_number.tsv"] = format_sample_lists(study, true);
  files["decoys.tsv"] = format_decoys(simulation);
  files["cancer_types.tsv"] = format_cancer_types(study);
  files["survival.tsv"] = format_survival(study);
  files["expression.tsv"] = format_expression(study.expression.matrix, study.genes);
  for (const GeneId gene : study.references.front().genes) files["known_genes.txt"] += study.genes[gene] + '\n';
  files["pathways.gmt"] = format_gmt(study.pathway_inputs.pathways, study.genes);
  files["gene_sets.gmt"] = format_gmt(study.gene_sets.front().sets, study.genes);
  files["truth.tsv"] = format_truth(simulation);
  files["sweep.toml"] = std::format(simulated_sweep_template, seed);
  return files;
}

bool has_file_content(const std::filesystem::path& path, const std::string& text) {
  std::ifstream file{path, std::ios::binary};
  return std::equal(text.begin(), text.end(), std::istreambuf_iterator<char>{file}, {});
}

/// Names such as mutations.tsv are common, so a file with different content is replaced only if `should_overwrite`.
void write_files(const std::filesystem::path& output_directory, const std::map<std::string, std::string>& files,
                 bool should_overwrite) {
  std::error_code error;
  std::filesystem::create_directories(output_directory, error);
  if (error) throw InputError{output_directory.string(), 0, error.message() + "; name a writable directory"};
  for (const auto& [name, text] : files)
    if (const auto path = output_directory / name;
        !should_overwrite && std::filesystem::exists(path) &&
        !(std::filesystem::is_regular_file(path) && has_file_content(path, text)))
      throw InputError{path.string(), 0, "it exists, with other content; name a new directory, or add --overwrite"};
  std::map<std::filesystem::path, std::string_view> contents;
  for (const auto& [name, text] : files) contents.emplace(output_directory / name, text);
  store::write_files_atomically(contents);
}

ExitStatus write_simulation(const Arguments& arguments) {
  const auto get_count = [&](std::string_view name) { return static_cast<std::size_t>(arguments.get_integer(name)); };
  const randomize::SimulationOptions options{.seed = get_count("--seed"),
                                             .sample_count = get_count("--samples"),
                                             .gene_count = get_count("--genes"),
                                             .edge_count = arguments.has_value("--edges") ? get_count("--edges") : 0,
                                             .cancer_type_count = get_count("--cancer-types"),
                                             .module_count = get_count("--modules"),
                                             .pair_count = get_count("--pairs"),
                                             .coverage = arguments.get_real("--coverage")};
  const randomize::Simulation simulation = randomize::simulate_study(options);
  const std::filesystem::path output_directory = arguments.get_string("--output");
  write_files(output_directory, make_simulation_files(simulation, options.seed), arguments.has_value("--overwrite"));
  std::print(stderr,
             "Wrote {} samples, {} genes and {} edges, with {} modules and {} pathway pairs planted.\n"
             "Next: driversweep run {} -o {}\n",
             options.sample_count, options.gene_count, simulation.study.networks.front().network.get_edge_count(),
             options.module_count, options.pair_count, quote_path(output_directory / "sweep.toml"),
             quote_path(output_directory / "results.h5"));
  return ExitStatus::success;
}

Option make_number_option(std::string name, std::string help, std::string default_value, double minimum, double maximum,
                          Option::Kind kind = Option::Kind::integer) {
  return {.name = std::move(name),
          .help = std::move(help),
          .kind = kind,
          .placeholder = kind == Option::Kind::integer ? "N" : "FRACTION",
          .default_value = std::move(default_value),
          .minimum = minimum,
          .maximum = maximum};
}

}  // namespace

Command make_simulate_command() {
  const randomize::SimulationOptions defaults;
  return {
      .name = "simulate",
      .summary = "Write a cohort with planted modules and pairs, its truth, and a sweep file",
      .details =
          "The output directory gets mutations (as a MAF, and as lists), copy number, cancer types, survival, "
          "expression, a network, pathways and known genes. truth.tsv lists what was planted, decoys.tsv the frequent "
          "genes that are not exclusive, and sweep.toml runs several methods with replicates.",
      .examples = {"driversweep simulate -o demo", "driversweep simulate -o empty --modules 0 --pairs 0",
                   "driversweep simulate -o large --samples 30000 --genes 20000 --edges 2000000"},
      .options =
          {{.name = "--output",
            .help = "The output directory",
            .placeholder = "DIR",
            .short_name = 'o',
            .is_required = true},
           {.name = "--overwrite", .help = "Replace files of the same names", .kind = Option::Kind::flag},
           make_number_option("--seed", "Seed of the simulation", std::to_string(defaults.seed), 0, 1e15),
           make_number_option("--samples", "Number of samples", std::to_string(defaults.sample_count), 10, 200'000),
           make_number_option("--genes", "Number of genes", std::to_string(defaults.gene_count), 20, 50'000),
           make_number_option("--edges", "Number of interactions; four for each gene if not given", "", 20, 10'000'000),
           make_number_option("--cancer-types", "Number of cancer types", std::to_string(defaults.cancer_type_count), 1,
                              100),
           make_number_option("--modules", "Exclusive modules to plant", std::to_string(defaults.module_count), 0, 100),
           make_number_option("--pairs", "Cooperating pathway pairs to plant", std::to_string(defaults.pair_count), 0,
                              100),
           make_number_option("--coverage", "Fraction of the samples that each planted module or pair covers",
                              format_real(defaults.coverage), 0, 1, Option::Kind::real)},
      .run = write_simulation};
}

}  // namespace driversweep::cli
