#include "cli/input_flags.hpp"

#include <filesystem>
#include <format>
#include <utility>

#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "methods/registry.hpp"

namespace driversweep::cli {
namespace {

/// A flag and the sweep key that it sets. Flags with an empty `key` are handled individually below.
struct Flag {
  std::string name;
  Option::Kind kind = Option::Kind::text;
  std::string placeholder;
  std::string help;
  std::vector<std::string> key{};
};

std::vector<Flag> make_input_flags() {
  const io::CohortFiles cohort;
  return {
      {"--mutations",
       Option::Kind::list,
       "FILE",
       "MAFs, tables, matrices or a cBioPortal directory",
       {"cohort", "mutations"}},
      {"--copy-number", Option::Kind::list, "FILE", "Copy-number calls", {"cohort", "copy_number"}},
      {"--samples", Option::Kind::text, "FILE", "Keep only these samples", {"cohort", "samples"}},
      {"--genes", Option::Kind::text, "FILE", "Only these genes carry heat", {"cohort", "genes"}},
      {"--scores",
       Option::Kind::text,
       "FILE",
       "Gene scores to use as heat, in place of frequency",
       {"cohort", "scores"}},
      {"--aliases", Option::Kind::text, "FILE", "HGNC table, to update gene symbols", {"cohort", "aliases"}},
      {"--classes",
       Option::Kind::list,
       "NAME",
       "MAF classes that count (default: the protein-changing ones)",
       {"cohort", "classes"}},
      {"--max-genes-per-sample",
       Option::Kind::text,
       "N",
       std::format("Drop samples with more mutated genes; inf keeps all (default {})",
                   format_real(cohort.max_genes_per_sample)),
       {"cohort", "max_genes_per_sample"}},
      {"--cancer-types", Option::Kind::text, "FILE", "Each sample's cancer type", {"cohort", "cancer_types"}},
      {"--cancer-type-column",
       Option::Kind::text,
       "NAME",
       "The column of that table",
       {"cohort", "cancer_types", "column"}},
      {"--groups",
       Option::Kind::text,
       "FILE",
       "Each sample's or patient's group, such as smoker, to compare",
       {"cohort", "groups"}},
      {"--group-column",
       Option::Kind::text,
       "NAME",
       "The column of that table, or of a cBioPortal study's clinical tables",
       {"cohort", "groups", "column"}},
      {"--survival", Option::Kind::text, "FILE", "Follow-up times and events", {"cohort", "survival"}},
      {"--endpoint",
       Option::Kind::text,
       "NAME",
       "Survival endpoint, such as PFI (default: overall survival)",
       {"cohort", "survival", "column"}},
      {"--expression", Option::Kind::list, "FILE", "Expression, genes by samples", {"cohort", "expression"}},
      {"--normal-expression",
       Option::Kind::list,
       "FILE",
       "Expression in normal tissue",
       {"cohort", "normal_expression"}},
      {"--network", Option::Kind::list, "[NAME=]FILE", "Interaction networks, in place of the sweep file's"},
      {"--index", Option::Kind::list, "FILE", "For each network, the names of its nodes, or STRING's info file"},
      {"--min-confidence", Option::Kind::list, "X", "Keep edges of at least this confidence (default: all edges)"},
      {"--pathways", Option::Kind::text, "FILE",
       std::format("Pathways as GMT or with their edges; runs {}", methods::get_default_pathway_method().title)},
      {"--reference", Option::Kind::list, "[NAME=]FILE", "Known genes to score against"},
      {"--gene-sets", Option::Kind::list, "[NAME=]FILE", "GMT files to test for enrichment"},
      {"--data-dir",
       Option::Kind::text,
       "DIR",
       "Where relative paths start (default: the sweep file's directory)",
       {"data_dir"}},
      {"--seed",
       Option::Kind::text,
       "N",
       std::format("Seed of all that is random (default {})", sweep::Sweep{}.seed),
       {"seed"}},
      {"--set", Option::Kind::repeated, "KEY=VALUE", "Set any key of a sweep file, such as cohort.genes.column=symbol"},
  };
}

/// Splits NAME=FILE. Without NAME, the name is the file's stem, with a numeric suffix if `section` already has that
/// name.
std::pair<std::string, std::string> parse_named_file(const std::string& argument, const sweep::Entry& section) {
  std::error_code error;
  const std::size_t equals_position = argument.find('=');
  if (equals_position < argument.find('/') && !std::filesystem::exists(argument, error)) {
    const std::string name = argument.substr(0, equals_position);
    if (const sweep::Entry* existing_entry = section.find(name);
        existing_entry != nullptr && existing_entry->is_from_flag)
      existing_entry->throw_error(name + " is given twice; give each file its own name");
    return {name, argument.substr(equals_position + 1)};
  }
  const std::filesystem::path file{argument};
  const std::string stem = (file.extension() == ".gz" ? file.stem() : file).stem();
  std::string name = stem;
  for (int suffix_number = 2; section.find(name); ++suffix_number) name = std::format("{}_{}", stem, suffix_number);
  return {name, argument};
}

void set_named_files(sweep::Entry& document, const std::string& key, const Arguments& arguments,
                     const std::string& flag) {
  for (const std::string& argument : arguments.get_strings(flag)) {
    const auto [name, file] = parse_named_file(argument, document.get_or_add_member(key, flag));
    set_key(document, {key, name}, {file}, flag);
  }
}

void set_networks(sweep::Entry& document, const Arguments& arguments) {
  sweep::Entry& section = document.get_or_add_member("networks", "--network");
  if (arguments.has_value("--network")) section.children.clear();
  for (const std::string& argument : arguments.get_strings("--network")) {
    const auto [name, file] = parse_named_file(argument, section);
    set_key(section, {name, "edges"}, {file}, "--network");
  }
  const std::vector<std::string> index_files = arguments.get_strings("--index");
  if (!index_files.empty() && index_files.size() != section.get_members().size())
    throw InputError{"--index", 0,
                     std::format("{} index files for {} networks; give one for each, and \"\" where one has none",
                                 index_files.size(), section.get_members().size())};
  for (std::size_t network_index = 0; network_index < section.get_members().size(); ++network_index) {
    sweep::Entry& network = section.children[network_index];
    if (!index_files.empty()) set_key(network, {"index"}, {index_files[network_index]}, "--index");
    if (arguments.has_value("--min-confidence"))
      set_key(network, {"min_confidence"}, arguments.get_strings("--min-confidence"), "--min-confidence");
  }
}

}  // namespace

void set_key(sweep::Entry& document, const std::vector<std::string>& key, const std::vector<std::string>& values,
             const std::string& flag) {
  sweep::Entry* entry = &document;
  for (const std::string& name : key) entry = &entry->get_or_add_member(name, flag);
  entry->assign(values, flag);
}

std::vector<Option> make_input_options() {
  std::vector<Option> options;
  for (const Flag& flag : make_input_flags())
    options.push_back(
        {.name = flag.name, .help = flag.help, .kind = flag.kind, .placeholder = flag.placeholder, .group = "Inputs"});
  return options;
}

void apply_input_flags(sweep::Entry& document, const Arguments& arguments) {
  for (const Flag& flag : make_input_flags())
    if (!flag.key.empty() && arguments.has_value(flag.name))
      set_key(document, flag.key, arguments.get_strings(flag.name), flag.name);
  set_networks(document, arguments);
  set_named_files(document, "references", arguments, "--reference");
  set_named_files(document, "gene_sets", arguments, "--gene-sets");
}

}  // namespace driversweep::cli
