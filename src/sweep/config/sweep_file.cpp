#include "sweep/config/sweep_file.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <format>

#include "driversweep/core/error.hpp"
#include "io/text/read_text.hpp"
#include "io/text/text.hpp"
#include "methods/registry.hpp"
#include "sweep/config/grid.hpp"
#include "sweep/config/sweep_keys.hpp"

namespace driversweep::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_file_bytes = std::size_t{16} << 20;
constexpr std::int64_t max_replicates = 1'000'000;
constexpr std::size_t max_network_variants = 1'000;
constexpr double max_observed_points = 1e6;
constexpr double max_points = 2e8;

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char character) { return std::iscntrl(character) != 0; });
}

/// Resolves file entries to absolute paths. An empty string means that the file is unset.
class PathReader {
 public:
  explicit PathReader(const Entry& document) : base_directory_{fs::path{document.source}.parent_path()} {
    if (const Entry* data_dir = document.find("data_dir")) {
      if (data_dir->is_from_flag) base_directory_.clear();
      if (!data_dir->get_text().empty()) base_directory_ = resolve_path(*data_dir);
    }
  }

  void read(const Entry& entry, std::string& path) const { path = resolve_path(entry); }

  void read(const Entry& entry, std::vector<std::string>& paths) const {
    for (const Entry& item : entry.get_items())
      if (!item.get_text().empty()) paths.push_back(resolve_path(item));
  }

  void read(const Entry& entry, io::ColumnFile& file) const {
    if (!entry.is_table()) return read(entry, file.path);
    entry.validate_keys({{"file", "column"}});
    if (const Entry* name = entry.find("file")) read(*name, file.path);
    if (const Entry* column = entry.find("column")) file.column = column->get_text();
    // Groups may come from the clinical tables of a study directory.
    if (file.path.empty() && entry.key != "cohort.groups")
      entry.throw_error(entry.key + " names no file; write { file = \"...\", column = \"...\" }");
  }

  /// A visitor for the functions of sweep_keys.hpp that also appends each key to `allowed_keys`.
  auto make_file_visitor(const Entry& section, std::vector<std::string>& allowed_keys) const {
    return [&](const std::string& name, auto& files) {
      allowed_keys.push_back(name);
      if (const Entry* entry = section.find(name)) read(*entry, files);
    };
  }

 private:
  [[nodiscard]] std::string resolve_path(const Entry& entry) const {
    std::string name = entry.get_text();
    if (has_control_character(name))
      entry.throw_error(entry.key +
                        " contains a tab or a newline, perhaps from a backslash escape; separate directories with /");
    if (const char* home = std::getenv("HOME"); home && name.starts_with("~/")) name.replace(0, 1, home);
    if (name.empty() || name.starts_with('/')) return name;
    std::error_code error;  // Path errors are reported when the file is opened.
    const bool use_working_directory =
        entry.is_from_flag && (fs::exists(name, error) || !fs::exists(base_directory_ / name, error));
    const fs::path path = fs::absolute(use_working_directory ? fs::path{name} : base_directory_ / name);
    // Canonicalize only the directory, so that a symbolic link keeps the file name that the user specified.
    const fs::path directory = fs::weakly_canonical(path.parent_path(), error);
    return error ? path : directory / path.filename();
  }

  fs::path base_directory_;
};

void read_cohort(const Entry& section, const PathReader& path_reader, Sweep& sweep) {
  io::CohortFiles& cohort = sweep.inputs.cohort;
  std::vector<std::string> allowed_keys{"classes", "accepted_filters", "max_genes_per_sample", "by"};
  for_each_cohort_file(cohort, path_reader.make_file_visitor(section, allowed_keys));
  section.validate_keys(allowed_keys);
  for (const auto& [key, values] :
       {std::pair{"classes", &cohort.classes}, {"accepted_filters", &cohort.accepted_filters}})
    if (const Entry* entry = section.find(key))
      for (const Entry& item : entry->get_items())
        if (!item.get_text().empty()) values->push_back(item.get_text());
  if (const Entry* max_genes_entry = section.find("max_genes_per_sample")) {
    cohort.max_genes_per_sample = max_genes_entry->parse_real();
    if (max_genes_entry->parse_real() < 1)
      max_genes_entry->throw_error(max_genes_entry->key +
                                   " is below 1; give a number of genes, or inf to keep every sample");
  }
  if (const Entry* grouping_entry = section.find("by")) {
    if (grouping_entry->get_text() == "cancer_type") sweep.cohort_split = CohortSplit::cancer_type;
    if (grouping_entry->get_text() == "group") sweep.cohort_split = CohortSplit::group;
    if (sweep.cohort_split == CohortSplit::none && !grouping_entry->get_text().empty())
      grouping_entry->throw_error(std::format("{} cannot be \"{}\"; give \"cancer_type\" or \"group\", or leave it out",
                                              grouping_entry->key, grouping_entry->get_text()));
    if (sweep.cohort_split == CohortSplit::group && cohort.groups.path.empty() && cohort.groups.column.empty())
      grouping_entry->throw_error(grouping_entry->key +
                                  " asks for groups, but none are given; add --groups, or cohort.groups");
  }
}

/// The user-defined name of a network or a gene list, as it appears in tables.
const std::string& read_label(const Entry& entry) {
  if (entry.name.empty() || !io::is_plain_text(entry.name))
    entry.throw_error(io::sanitize_text(entry.key) +
                      " has no printable name in UTF-8; give it a short one, such as hint");
  return entry.name;
}

io::NetworkFiles read_network(const Entry& entry, const PathReader& path_reader) {
  io::NetworkFiles network{read_label(entry), ""};
  if (!entry.is_table())
    entry.throw_error(entry.key +
                      " is not a section; give each network its own, such as [networks.hint], with edges below it");
  entry.validate_keys({{"edges", "index", "min_confidence"}});
  if (const Entry* edges = entry.find("edges")) path_reader.read(*edges, network.edges);
  if (network.edges.empty()) entry.throw_error(std::format("[{}] names no file; add edges = \"...\"", entry.key));
  if (const Entry* index = entry.find("index")) path_reader.read(*index, network.index);
  if (const Entry* thresholds_entry = entry.find("min_confidence"))
    for (const Value& value : read_values(*thresholds_entry, {.name = "min_confidence", .help = ""}))
      network.min_confidence.push_back(std::get<double>(value));
  return network;
}

std::size_t count_network_variants(const io::NetworkFiles& network) {
  return std::max<std::size_t>(network.min_confidence.size(), 1);
}

std::vector<io::NetworkFiles> read_networks(const Entry& section, const PathReader& path_reader) {
  std::vector<io::NetworkFiles> networks;
  std::size_t variant_count = 0;
  for (const Entry& entry : section.get_members()) {
    variant_count += count_network_variants(networks.emplace_back(read_network(entry, path_reader)));
    if (variant_count > max_network_variants)
      entry.throw_error(std::format("{} exceeds the limit of {} network variants; give fewer values of min_confidence",
                                    entry.key, max_network_variants));
  }
  return networks;
}

std::vector<io::NamedFile> read_named_files(const Entry& section, const PathReader& path_reader) {
  std::vector<io::NamedFile> files;
  for (const Entry& entry : section.get_members()) {
    io::NamedFile named_file{read_label(entry), {}};
    if (named_file.name.find('/') != std::string::npos)
      entry.throw_error(entry.key + " has a / in its name, which HDF5 allows in no column; rename it");
    path_reader.read(entry, named_file.file);
    if (!named_file.file.path.empty()) files.push_back(std::move(named_file));
  }
  return files;
}

/// A study has one set of pathway inputs, so the sections of several methods may repeat a key but not change it.
void read_pathway_files(const Entry& section, const PathReader& path_reader, io::PathwayFiles& pathway_files,
                        std::vector<std::string>& allowed_keys) {
  for_each_pathway_file(pathway_files, [&]<class Files>(const std::string& name, Files& shared_files) {
    allowed_keys.push_back(name);
    const Entry* entry = section.find(name);
    if (entry == nullptr) return;
    Files files;
    path_reader.read(*entry, files);
    if (!shared_files.empty() && files != shared_files)
      entry->throw_error(
          std::format("{} differs from {} of another method, and all methods share these inputs; give "
                      "the same files, or use separate sweeps",
                      entry->key, name));
    shared_files = std::move(files);
  });
}

MethodGrid read_method(const Entry& section, const Method& method, const PathReader& path_reader,
                       io::InputFiles& inputs) {
  std::vector<std::string> allowed_keys;
  allowed_keys.reserve(method.parameters.size());
  for (const Parameter& parameter : method.parameters) allowed_keys.emplace_back(parameter.name);
  if (method.inputs.uses_pathways) read_pathway_files(section, path_reader, inputs.pathways, allowed_keys);
  section.validate_keys(allowed_keys);
  MethodGrid grid = read_grid(section, method);
  inputs.keeps_mutation_records |=
      method.inputs.uses_mutation_records ||
      (method.requires_mutation_records && std::ranges::any_of(grid.tasks, method.requires_mutation_records));
  return grid;
}

void read_replicates(const Entry& section, Sweep& sweep) {
  std::vector<std::string> allowed_keys{"keep_modules"};
  for (std::size_t randomization_index = 1; randomization_index < randomization_names.size(); ++randomization_index) {
    const Entry* entry = section.find(allowed_keys.emplace_back(randomization_names.at(randomization_index)));
    if (const std::int64_t count = entry ? entry->parse_integer(0, max_replicates) : 0; count > 0)
      sweep.replicate_counts[static_cast<Randomization>(randomization_index)] = static_cast<std::uint32_t>(count);
  }
  section.validate_keys(allowed_keys);
  if (const Entry* keep_modules_entry = section.find("keep_modules"))
    sweep.keep_modules = keep_modules_entry->parse_boolean();
}

/// A flag option, written `exclusive = true`, gets an empty value.
std::map<std::string, std::string> read_slurm_options(const Entry& section) {
  std::map<std::string, std::string> options;
  for (const Entry& entry : section.get_members()) {
    std::string name = entry.name;
    std::ranges::replace(name, '_', '-');
    if (name.size() < 2 || name.starts_with('-') ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") != std::string::npos)
      entry.throw_error(entry.key + " is no option of sbatch; use a long name without its dashes, such as partition");
    if (has_control_character(entry.get_text()))
      entry.throw_error(entry.key + " contains a tab or a newline; write it on one line");
    if (entry.value != "false" && !entry.value.empty()) options[name] = entry.value == "true" ? "" : entry.value;
  }
  return options;
}

void validate_point_count(const Entry& document, const Sweep& sweep) {
  double variant_count = 0;
  for (const io::NetworkFiles& network : sweep.inputs.networks)
    variant_count += static_cast<double>(count_network_variants(network));
  double observed_point_count = 0;
  for (const MethodGrid& grid : sweep.grids)
    observed_point_count +=
        (methods::find_method(grid.method)->inputs.networks == NetworkUse::none ? 1 : std::max(variant_count, 1.0)) *
        static_cast<double>(grid.tasks.size() * grid.points.size());
  double dataset_count = 1;
  for (const auto& [randomization, count] : sweep.replicate_counts) dataset_count += count;
  if (observed_point_count > max_observed_points)
    document.throw_error(std::format("the grid has {:.0f} points, and the limit is {:.0f}; give fewer values",
                                     observed_point_count, max_observed_points));
  if (observed_point_count * dataset_count > max_points)
    document.throw_error(
        std::format("the replicates make {:.0f} points, and the limit is {:.0f}; use a smaller grid for them",
                    observed_point_count * dataset_count, max_points));
}

}  // namespace

Entry read_sweep_document(const std::string& path) {
  const auto text = io::read_text(path, max_file_bytes);
  if (!text) throw InputError{path, 0, "is too large for a sweep file; give data with a flag such as --mutations"};
  return parse_document(*text, path);
}

Sweep resolve_sweep(const Entry& document) {
  std::vector<std::string> allowed_keys{"seed",       "data_dir",  "screen",     "cohort", "networks",
                                        "references", "gene_sets", "replicates", "slurm"};
  for (const Method& method : methods::get_methods()) allowed_keys.emplace_back(method.name);
  document.validate_keys(allowed_keys);

  Sweep sweep;
  io::InputFiles& inputs = sweep.inputs;
  inputs.pathways.section = methods::get_default_pathway_method().name;
  const PathReader path_reader{document};
  if (const Entry* seed = document.find("seed"))
    sweep.seed = static_cast<std::uint64_t>(seed->parse_integer(0, std::numeric_limits<std::int64_t>::max()));
  if (const Entry* screen = document.find("screen")) sweep.screen = screen->parse_boolean();
  if (const Entry* section = document.find("cohort")) read_cohort(*section, path_reader, sweep);
  if (const Entry* section = document.find("networks")) inputs.networks = read_networks(*section, path_reader);
  if (const Entry* section = document.find("references")) inputs.references = read_named_files(*section, path_reader);
  if (const Entry* section = document.find("gene_sets")) inputs.gene_sets = read_named_files(*section, path_reader);
  for (const Method& method : methods::get_methods())
    if (const Entry* section = document.find(method.name))
      sweep.grids.push_back(read_method(*section, method, path_reader, inputs));
  if (const Entry* section = document.find("replicates")) read_replicates(*section, sweep);
  if (const Entry* section = document.find("slurm")) sweep.slurm_options = read_slurm_options(*section);
  validate_point_count(document, sweep);
  sweep.text = format_sweep(sweep);
  return sweep;
}

Sweep parse_sweep(std::string_view text, const std::string& path) { return resolve_sweep(parse_document(text, path)); }

}  // namespace driversweep::sweep
