
#include <algorithm>
#include <cctype>
#include <format>
#include <set>

#include "core/format.hpp"
#include "methods/registry.hpp"
#include "sweep/config/grid.hpp"
#include "sweep/config/sweep_keys.hpp"

namespace driversweep::sweep {
namespace {

std::string format_toml_key(const std::string& name) {
  const auto is_bare_key_character = [](unsigned char character) {
    return std::isalnum(character) != 0 || character == '_' || character == '-';
  };
  return std::ranges::all_of(name, is_bare_key_character) ? name : quote_toml_string(name);
}

// Each overload returns an empty string for an unset value.
std::string format_toml_value(const std::string& text) { return text.empty() ? "" : quote_toml_string(text); }

std::string format_toml_value(double number) {
  const std::string digits = format_parameter_value(number);
  // TOML parses bare digits as an integer, which converts exactly to a double only up to 2^53.
  return digits.size() > 15 && digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string format_toml_value(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return quote_toml_string(*text);
  return std::holds_alternative<double>(value) ? format_toml_value(std::get<double>(value))
                                               : format_parameter_value(value);
}

std::string format_toml_value(const io::ColumnFile& file) {
  if (file.column.empty()) return format_toml_value(file.path);
  return std::format("{{ file = {}, column = {} }}", quote_toml_string(file.path), quote_toml_string(file.column));
}

template <class T>
std::string format_toml_value(const std::vector<T>& items) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const T& item : items) texts.push_back(format_toml_value(item));
  return items.size() > 1 ? std::format("[{}]", join(texts, ", ")) : join(texts, ", ");
}

class TomlWriter {
 public:
  std::string text;

  void write_section(const std::string& key) { text += std::format("\n[{}]\n", key); }

  void write_key_value(const std::string& name, const std::string& toml) {
    if (!toml.empty()) text += std::format("{} = {}\n", format_toml_key(name), toml);
  }

  auto make_file_visitor() {
    return [this](const std::string& name, const auto& files) { write_key_value(name, format_toml_value(files)); };
  }

  void write_named_files(const std::string& key, const std::vector<io::NamedFile>& files) {
    if (!files.empty()) write_section(key);
    for (const io::NamedFile& named_file : files) write_key_value(named_file.name, format_toml_value(named_file.file));
  }
};

std::vector<Value> collect_parameter_values(const MethodGrid& grid, const Parameter& parameter) {
  std::vector<Value> values;
  std::set<Value> seen_values;
  for (const Settings& settings : parameter.stage == Stage::point ? grid.points : grid.tasks)
    if (const auto iterator = settings.values.find(parameter.name); iterator != settings.values.end())
      if (seen_values.insert(iterator->second).second) values.push_back(iterator->second);
  return values;
}

void write_inputs(TomlWriter& writer, const Sweep& sweep) {
  const io::InputFiles& inputs = sweep.inputs;
  writer.write_section("cohort");
  for_each_cohort_file(inputs.cohort, writer.make_file_visitor());
  writer.write_key_value("classes", format_toml_value(inputs.cohort.classes));
  writer.write_key_value("accepted_filters", format_toml_value(inputs.cohort.accepted_filters));
  writer.write_key_value("max_genes_per_sample", format_toml_value(inputs.cohort.max_genes_per_sample));
  if (sweep.cohort_split != CohortSplit::none)
    writer.write_key_value("by", quote_toml_string(sweep.cohort_split == CohortSplit::group ? "group" : "cancer_type"));
  for (const io::NetworkFiles& network : inputs.networks) {
    writer.write_section("networks." + format_toml_key(network.name));
    writer.write_key_value("edges", format_toml_value(network.edges));
    writer.write_key_value("index", format_toml_value(network.index));
    writer.write_key_value("min_confidence", format_toml_value(network.min_confidence));
  }
  writer.write_named_files("references", inputs.references);
  writer.write_named_files("gene_sets", inputs.gene_sets);
}

}  // namespace

std::string format_sweep(const Sweep& sweep) {
  TomlWriter writer;
  writer.write_key_value("seed", std::to_string(sweep.seed));
  if (!sweep.screen) writer.write_key_value("screen", "false");
  write_inputs(writer, sweep);
  for (const MethodGrid& grid : sweep.grids) {
    writer.write_section(grid.method);
    if (methods::find_method(grid.method)->inputs.uses_pathways)
      for_each_pathway_file(sweep.inputs.pathways, writer.make_file_visitor());
    for (const Parameter& parameter : methods::find_method(grid.method)->parameters)
      writer.write_key_value(std::string{parameter.name}, format_toml_value(collect_parameter_values(grid, parameter)));
  }
  if (!sweep.replicate_counts.empty() || sweep.keep_modules) writer.write_section("replicates");
  for (const auto& [randomization, count] : sweep.replicate_counts)
    writer.write_key_value(std::string{get_name(randomization)}, std::to_string(count));
  if (sweep.keep_modules) writer.write_key_value("keep_modules", "true");
  if (!sweep.slurm_options.empty()) writer.write_section("slurm");
  for (const auto& [option, value] : sweep.slurm_options)
    writer.write_key_value(option, value.empty() ? "true" : quote_toml_string(value));
  return writer.text;
}

}  // namespace driversweep::sweep
