#include "report/privacy_filter.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <ranges>

#include "core/cohort_names.hpp"
#include "core/format.hpp"
#include "io/text/text.hpp"

namespace driversweep::report {
namespace {

using namespace std::string_view_literals;

/// Text that the program wrote, and the names of networks, gene lists and gene sets.
constexpr std::array verbatim_column_names{
    "alternative"sv, "basis"sv,     "chosen"sv,    "citation"sv, "column"sv,        "examples"sv,   "finds"sv,
    "gene_set"sv,    "group"sv,     "help"sv,      "input"sv,    "key"sv,           "library"sv,    "limit"sv,
    "method"sv,      "name"sv,      "network"sv,   "output"sv,   "null_model"sv,    "parameter"sv,  "partial"sv,
    "pathway_a"sv,   "pathway_b"sv, "reference"sv, "role"sv,     "randomization"sv, "resampling"sv, "seed"sv,
    "sha256"sv,      "statistic"sv, "table"sv,     "title"sv,    "values"sv,        "version"sv};
constexpr std::array gene_column_names{"gene"sv, "gene_a"sv, "gene_b"sv, "neighbour"sv};
constexpr std::array cancer_type_column_names{"cancer_type"sv, "cohort"sv};
/// Text that the program wrote around gene names, cancer types or file names.
constexpr std::array message_column_names{"alterations"sv, "event"sv, "item"sv, "matrix"sv, "note"sv};

std::size_t count_patients(const Study& study, std::span<const SampleId> samples) {
  if (study.patients.empty()) return samples.size();
  std::vector<std::uint32_t> patients;
  for (const SampleId sample : samples) patients.push_back(study.patients[to_index(sample)]);
  sort_unique(patients);
  return patients.size();
}

std::vector<bool> find_public_genes(const Study& study, std::span<const GeneId> selected_genes) {
  std::vector<bool> is_public(study.genes.size());
  const auto mark_public = [&](const Genes& genes) {
    for (const GeneId gene : genes) is_public[to_index(gene)] = true;
  };
  for (const NetworkVariant& variant : study.networks) mark_public(variant.network.neighbours.entries);
  for (const Reference& reference : study.references) mark_public(reference.genes);
  for (const Pathway& pathway : study.pathway_inputs.pathways) mark_public(pathway.genes);

  const auto mark_if_recurrent = [&](GeneId gene, std::size_t min_count) {
    if (!is_public[to_index(gene)])
      is_public[to_index(gene)] = count_patients(study, study.cohort.altered[gene]) >= min_count;
  };
  for (const GeneId gene : selected_genes) mark_if_recurrent(gene, PrivacyFilter::min_patient_count);
  for (std::size_t index = 0; index < is_public.size(); ++index)
    mark_if_recurrent(to_gene_id(index), PrivacyFilter::min_unselected_patient_count);

  // A valid variant class shows that the cells of a MAF row are in their columns.
  std::set<std::string> sample_names{std::from_range,
                                     study.samples.get_all() | std::views::transform(io::to_upper_case)};
  sample_names.insert_range(study.hypermutated.names | std::views::transform(io::to_upper_case));
  const auto matches_sample_name = [&](const std::string& name) {
    const auto successor = sample_names.lower_bound(name);
    return (successor != sample_names.end() && successor->starts_with(name)) ||
           (successor != sample_names.begin() && name.starts_with(*std::prev(successor) + '-'));
  };
  for (const Mutation& mutation : study.mutations)
    if (!is_public[to_index(mutation.gene)] && mutation.variant_class != VariantClass::unknown)
      is_public[to_index(mutation.gene)] = !matches_sample_name(io::to_upper_case(study.genes[mutation.gene]));
  return is_public;
}

auto make_private_type_labels(const Study& study) {
  std::map<std::string, std::string, std::less<>> labels;
  for (const auto& [type, name] : std::views::enumerate(study.cancer_types))
    if (count_patients(study, list_cohort_samples(type, study, true)) < PrivacyFilter::min_patient_count)
      labels.emplace(name, std::format("unnamed type {}", labels.size() + 1));
  for (const SampleGroup& group : study.groups)
    if (group.compared_samples.size() < PrivacyFilter::min_patient_count)
      labels.emplace(group.name, std::format("unnamed group {}", labels.size() + 1));
  return labels;
}

/// Returns the sweep key of each digest, with a file number if several files share the key.
std::vector<std::string> make_digest_labels(std::span<const InputDigest> digests) {
  std::map<std::string, std::size_t> file_counts;
  for (const InputDigest& digest : digests) ++file_counts[digest.key];
  std::map<std::string, std::size_t> file_numbers;
  std::vector<std::string> labels;
  for (const InputDigest& digest : digests)
    labels.push_back(file_counts[digest.key] > 1 ? std::format("{}, file {}", digest.key, ++file_numbers[digest.key])
                                                 : digest.key);
  return labels;
}

/// Maps each file name and each AuditEntry::input to a label. In results of 0.2.0, the latter may be a file name.
auto make_input_labels(const Study& study, std::span<const std::string> digest_labels) {
  std::map<std::string, std::string, std::less<>> labels{{"cohort", "cohort"}, {"network", "network"}};
  for (const NetworkVariant& variant : study.networks)
    labels.try_emplace("network " + variant.name, "network " + variant.name);
  for (const auto& [digest, label] : std::views::zip(study.digests, digest_labels)) {
    const std::filesystem::path path{digest.path};
    labels.try_emplace(path.filename().string(), label);
    labels.try_emplace(path.filename().string() + " as " + digest.key, label);
    if (digest.key == "cohort.mutations") labels.try_emplace(path.parent_path().filename(), "study directory");
  }
  std::size_t unknown_count = 0;
  for (const std::string& input : study.audit | std::views::transform(&AuditEntry::input)) {
    if (labels.contains(input)) continue;
    if (std::ranges::contains(study.digests, input.substr(0, input.find(", ")), &InputDigest::key))
      labels[input] = input;
    else
      labels[input] = std::format("input {}", ++unknown_count);
  }
  return labels;
}

}  // namespace

PrivacyFilter::PrivacyFilter(const Study& study, std::span<const Method> methods,
                             std::span<const GeneId> selected_genes)
    : study_{study},
      is_public_gene_{find_public_genes(study, selected_genes)},
      verbatim_columns_(verbatim_column_names.begin(), verbatim_column_names.end()),
      private_type_labels_{make_private_type_labels(study)},
      digest_labels_{make_digest_labels(study.digests)},
      input_labels_{make_input_labels(study, digest_labels_)} {
  for (const Method& method : methods)
    for (const Parameter& parameter : method.parameters) verbatim_columns_.emplace(parameter.name);
}

Tables PrivacyFilter::filter_tables(const Tables& tables) const {
  const auto get_gene_index = [&](const std::string& name) {
    const std::optional<GeneId> gene = study_.genes.find(name);
    return gene ? to_integer(to_index(*gene)) : missing_integer;
  };
  const auto get_type_label = [&](const std::string& name) {
    const auto label = private_type_labels_.find(name);
    return label == private_type_labels_.end() ? name : label->second;
  };
  Tables filtered_tables;
  for (const auto& [table_name, table] : tables) {
    std::vector<Column> columns;
    for (const Column& column : table.get_columns()) {
      const auto* texts = std::get_if<std::vector<std::string>>(&column.values);
      const auto add_transformed = [&](const auto& transform_text) {
        columns.push_back(
            {column.name, *texts | std::views::transform(transform_text) | std::ranges::to<std::vector>()});
      };
      if (texts == nullptr || verbatim_columns_.contains(column.name))
        columns.push_back(column);
      else if (std::ranges::contains(gene_column_names, column.name))
        add_transformed(get_gene_index);
      else if (std::ranges::contains(cancer_type_column_names, column.name))
        add_transformed(get_type_label);
      else if (std::ranges::contains(message_column_names, column.name))
        add_transformed([&](const std::string& text) { return redact_text(text); });
    }
    filtered_tables.emplace(table_name, Table{std::move(columns)});
  }
  return filtered_tables;
}

std::string PrivacyFilter::get_gene_label(GeneId gene) const {
  return is_public_gene_[to_index(gene)] ? study_.genes[gene] : "";
}

Tables PrivacyFilter::make_input_tables() const {
  constexpr std::string_view unread_file_item = "file not read";  // In results of 0.2.0, the file name follows it.
  Tables tables;
  for (const auto& [digest, label] : std::views::zip(study_.digests, digest_labels_))
    tables["digests"].add_row({{"key", label}, {"sha256", digest.sha256}});
  for (const AuditEntry& entry : study_.audit)
    tables["audit"].add_row(
        {{"input", input_labels_.at(entry.input)},
         {"item", entry.item.starts_with(unread_file_item) ? std::string{unread_file_item} : entry.item},
         {"count", entry.count},
         {"examples", filter_examples(entry.examples)},
         {"warning", std::int64_t{entry.is_warning}}});
  return tables;
}

std::string PrivacyFilter::redact_text(std::string text) const {
  // In reverse order, a file name precedes its prefixes.
  for (const auto& [input, label] : input_labels_ | std::views::reverse) {
    // A file name without an extension may equal a word of the message. Messages name only attribute files.
    if (!input.contains('.') && !label.contains("attributes")) continue;
    text = text | std::views::split(input) | std::views::join_with(label) | std::ranges::to<std::string>();
  }

  constexpr std::string_view delimiters = " ,;:()/";
  std::string redacted_text;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of(delimiters, begin), text.size());
    if (end > begin && text[end - 1] == '.') --end;
    const std::string_view token = std::string_view{text}.substr(begin, end - begin);
    // An alteration's label may be a gene name with a suffix, such as PTEN_DEL.
    const std::optional<GeneId> gene =
        study_.genes.find(token).or_else([&] { return study_.genes.find(token.substr(0, token.rfind('_'))); });
    const bool is_private = gene ? !is_public_gene_[to_index(*gene)] : private_type_labels_.contains(token);
    redacted_text.append(is_private ? "[unnamed]"sv : token).append(text, end, 1);
  }
  return redacted_text;
}

std::string PrivacyFilter::filter_examples(std::string_view examples) const {
  std::vector<std::string_view> retained_examples;
  for (const auto segment : examples | std::views::split(", "sv)) {
    const std::string_view example{segment};
    const std::size_t name_end = example.find(" in ");
    if (name_end == std::string_view::npos) continue;
    const std::string_view unit =
        example.substr(std::min(example.find_first_not_of("0123456789.", name_end + 4), example.size()));
    const std::optional<GeneId> gene = study_.genes.find(example.substr(0, name_end));
    if (gene && is_public_gene_[to_index(*gene)] && (unit == "%" || unit == "% of samples"))
      retained_examples.push_back(example);
  }
  return join(retained_examples, ", ");
}

}  // namespace driversweep::report
