#include "io/study/read_cohort.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "core/format.hpp"
#include "core/plural.hpp"
#include "io/formats/read_lists.hpp"
#include "io/study/call_sources.hpp"
#include "io/study/hypermutated_cohort.hpp"
#include "io/study/overlap.hpp"

namespace driversweep::io {
namespace {

using SampleIndices = std::vector<std::uint32_t>;

constexpr std::string_view sample_name_hint = "use the same sample names in both inputs";

NameSummary summarize_sample_names(const LoadContext& context, std::string input, const SampleIndices& samples) {
  return make_name_summary(std::move(input), samples.size(),
                           [&](std::size_t index) -> auto& { return context.samples.get_names()[samples[index]]; });
}

/// Sorted by name. A sample absent from one assay is dropped, because it would appear unaltered in that assay.
SampleIndices find_assayed_samples(LoadContext& context, Calls& calls) {
  SampleIndices all_samples, sequenced, copy_matrix_samples, common_samples;
  for (const std::uint32_t sample : context.samples.get_names().get_sorted_numbers()) {
    const SampleCalls& sample_calls = calls[sample];
    if (sample_calls.is_assayed() || !sample_calls.group_events.empty()) all_samples.push_back(sample);
    if (sample_calls.is_sequenced) sequenced.push_back(sample);
    if (sample_calls.is_in_copy_matrix) copy_matrix_samples.push_back(sample);
    if (sample_calls.is_sequenced && sample_calls.is_in_copy_matrix) common_samples.push_back(sample);
  }
  if (sequenced.empty() || copy_matrix_samples.empty()) return all_samples;
  require_overlap(summarize_sample_names(context, "the mutation data", sequenced),
                  summarize_sample_names(context, "the copy-number matrix", copy_matrix_samples), common_samples.size(),
                  "sample", sample_name_hint);
  context.audit
      .get_warning_counter(cohort_label, "{sample|samples} dropped: not assayed for both mutations and copy number")
      .add(all_samples.size() - common_samples.size());
  return common_samples;
}

void retain_listed_samples(LoadContext& context, const ColumnFile& file, const StudyDirectories& study_directories,
                           SampleIndices& samples) {
  const Source source{"cohort.samples", file.path};
  const auto is_list_header = [&](const HeadRow& row) {
    if (!file.column.empty()) return row.find_column(to_column_key(file.column)).has_value();
    return row.find_column(columns::sample) && !row.find_column(columns::gene);
  };
  Input input{context, source, is_list_header, SpaceHandling::are_text};
  SampleIndices listed_samples = read_names(input, context.samples, columns::sample, file.column);
  std::ranges::sort(listed_samples);
  const NameSummary cohort = summarize_sample_names(context, "the cohort", samples);
  std::vector<bool> is_matched(listed_samples.size());
  const auto is_listed = [&](std::uint32_t sample_index) {
    const auto iterator = std::ranges::lower_bound(listed_samples, sample_index);
    if (iterator == listed_samples.end() || *iterator != sample_index) return false;
    is_matched[static_cast<std::size_t>(iterator - listed_samples.begin())] = true;
    return true;
  };
  const std::size_t dropped_count = std::erase_if(samples, [&](std::uint32_t sample) {
    const auto patient = study_directories.patient_by_sample.find(sample);
    return !is_listed(sample) && (patient == study_directories.patient_by_sample.end() || !is_listed(patient->second));
  });
  require_overlap(summarize_sample_names(context, source.path, listed_samples), cohort, samples.size(), "sample",
                  sample_name_hint);
  input.get_warning_counter("{listed sample is|listed samples are} not in the mutation data")
      .add(static_cast<std::size_t>(std::count(is_matched.begin(), is_matched.end(), false)));
  context.audit.get_counter(cohort_label, "{sample|samples} dropped: not in cohort.samples").add(dropped_count);
}

/// Removes duplicates from a gene list in time linear in its length.
class GeneDeduplicator {
 public:
  explicit GeneDeduplicator(std::size_t gene_count) : last_seen_(gene_count) {}

  void operator()(std::vector<GeneId>& genes) {
    ++generation_;
    std::erase_if(genes,
                  [&](GeneId gene) { return std::exchange(last_seen_[to_index(gene)], generation_) == generation_; });
  }

 private:
  std::vector<std::uint32_t> last_seen_;
  std::uint32_t generation_ = 0;
};

/// Moves the hypermutated samples from `samples` to the result.
SampleIndices extract_hypermutated_samples(LoadContext& context, double max_genes, Calls& calls,
                                           SampleIndices& samples) {
  GeneDeduplicator deduplicate_genes{context.genes.get_names().size()};
  auto hypermutated_samples = std::ranges::stable_partition(
                                  samples,
                                  [&](std::uint32_t sample) {
                                    for (auto& genes : calls[sample].genes) deduplicate_genes(genes);
                                    return static_cast<double>(calls[sample][EventKind::mutation].size()) <= max_genes;
                                  }) |
                              std::ranges::to<SampleIndices>();
  const std::size_t dropped_count = hypermutated_samples.size();
  samples.resize(samples.size() - dropped_count);
  const std::string limit_text =
      std::format("more than {} {}", format_real(max_genes), pluralize_noun("gene", max_genes == 1 ? 1 : 2));
  if (samples.empty() && dropped_count > 0)
    throw HypermutatedCohortError{
        "every sample has mutations in " + limit_text +
        "; raise cohort.max_genes_per_sample, or give copy-number calls as cohort.copy_number"};
  context.audit
      .get_warning_counter(
          cohort_label, "{sample|samples} dropped as hypermutated, except by methods that model burden: mutations in " +
                            limit_text + " (cohort.max_genes_per_sample)")
      .add(dropped_count);
  return hypermutated_samples;
}

}  // namespace

CohortRows read_cohort(LoadContext& context, const CohortFiles& files, bool keeps_records) {
  CohortRows rows;
  if (files.mutations.empty() && files.copy_number.empty()) return rows;
  Calls& calls = rows.calls;
  calls.keeps_records = keeps_records;
  calls.filter = CallFilter{files.classes, files.accepted_filters};
  read_call_sources(context, files, calls, rows.study_directories);
  rows.samples = find_assayed_samples(context, calls);
  if (rows.samples.empty())
    throw InputError{(files.mutations.empty() ? files.copy_number : files.mutations).front(), 0,
                     "the cohort is empty: no row names a tumour sample; check the column of samples"};
  const auto has_calls = [&](std::uint32_t sample) {
    return !calls[sample].group_events.empty() || !std::ranges::all_of(calls[sample].genes, std::ranges::empty);
  };
  if (calls.rejected_count > 0 && std::ranges::none_of(rows.samples, has_calls))
    throw InputError{
        "every mutation is germline, uncalled, invalid or failed a filter; list the values that count in "
        "cohort.accepted_filters"};
  if (!files.samples.path.empty()) retain_listed_samples(context, files.samples, rows.study_directories, rows.samples);
  rows.hypermutated_samples = extract_hypermutated_samples(context, files.max_genes_per_sample, calls, rows.samples);
  rows.panel =
      restrict_to_panels(context, rows.study_directories.panels, calls, rows.samples, rows.hypermutated_samples);
  return rows;
}

}  // namespace driversweep::io
