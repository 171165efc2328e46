#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "driversweep/core/event.hpp"
#include "io/formats/input.hpp"
#include "io/formats/mutations/call_filter.hpp"

namespace driversweep::io {

/// The kinds of event that a single gene can have. Their values index SampleCalls::genes.
inline constexpr std::array gene_event_kinds{EventKind::mutation, EventKind::amplification, EventKind::deletion,
                                             EventKind::copy_number};

/// The calls of one sample. Every vector may contain duplicates.
struct SampleCalls {
  std::array<std::vector<GeneId>, gene_event_kinds.size()> genes;  ///< Indexed by EventKind.
  std::vector<std::uint32_t> group_events;                         ///< Indices in Calls::group_events.
  std::vector<Mutation> records;   ///< Empty unless Calls::keeps_records. Mutation::sample is not set.
  bool is_sequenced = false;       ///< Occurs in a point-mutation file.
  bool is_in_copy_matrix = false;  ///< Is a column of a copy-number matrix.
  bool is_in_copy_list = false;    ///< Occurs in a list of amplified and deleted genes, which omits samples with none.

  [[nodiscard]] bool is_assayed() const { return is_sequenced || is_in_copy_matrix || is_in_copy_list; }
  std::vector<GeneId>& operator[](EventKind kind) { return genes[to_index(kind)]; }
};

/// The calls of all files, indexed by sample number in LoadContext::samples.
class Calls {
 public:
  [[gnu::always_inline]] SampleCalls& operator[](std::uint32_t sample) {
    if (sample >= samples_.size()) samples_.resize(sample + std::size_t{1});
    return samples_[sample];
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(samples_.size()); }

  /// Adds a point mutation that counts: to the alteration matrix and, if `keeps_records`, to the records.
  [[gnu::always_inline]] void add_mutation(const Input& input, SampleCalls& sample, const Mutation& record) {
    add_record(input, sample, record);
    count_calls(input, keeps_records ? 0 : 1);
    sample[EventKind::mutation].push_back(record.gene);
  }

  /// Adds a point mutation to the records only.
  [[gnu::always_inline]] void add_record(const Input& input, SampleCalls& sample, const Mutation& record) {
    if (!keeps_records) return;
    count_calls(input, 1);
    sample.records.push_back(record);
  }

  /// Adds a point mutation of the gene `name`. If it does not count, it adds at most a silent record, and leaves the
  /// audit unchanged, so that the audit does not depend on `keeps_records`.
  void add_variant(Input& input, SampleCalls& sample, std::string_view name, Mutation record, bool is_counted) {
    LoadContext& context = input.get_context();
    if (is_counted) {
      const auto gene = input.resolve_measured_gene(name);
      if (gene) add_variant(input, sample, *gene, record, true);
      return;
    }
    context.record_chromosome(name, record.chromosome);
    if (!keeps_records || record.variant_class != VariantClass::silent) return;
    const auto [number, status] = input.look_up_name(context.genes, name);
    record.gene = to_gene_id(number);
    if (status != NameStatus::placeholder && status < NameStatus::normal_tissue) add_record(input, sample, record);
  }

  [[gnu::always_inline]] void add_variant(const Input& input, SampleCalls& sample, GeneId gene, Mutation record,
                                          bool is_counted) {
    record.gene = gene;
    input.get_context().record_chromosome(gene, record.chromosome);
    if (is_counted)
      add_mutation(input, sample, record);
    else if (record.variant_class == VariantClass::silent)
      add_record(input, sample, record);
  }

  /// Adds a call of which only the gene and the kind, one of `gene_event_kinds`, are known.
  void add_call(const Input& input, SampleCalls& sample, EventKind kind, GeneId gene) {
    if (kind == EventKind::mutation) return add_mutation(input, sample, {.gene = gene});
    count_calls(input, 1);
    sample[kind].push_back(gene);
  }

  /// Returns the index of `event` in `group_events`, after appending it if it is new.
  std::uint32_t register_group_event(Event event) {
    sort_unique(event.genes);
    const auto [entry, is_new] = group_event_indices_.try_emplace({event.kind, event.genes, event.name},
                                                                  static_cast<std::uint32_t>(group_events.size()));
    if (is_new) group_events.push_back(std::move(event));
    return entry->second;
  }

  void add_group_call(const Input& input, SampleCalls& sample, std::uint32_t event_index) {
    count_calls(input, group_events[event_index].genes.size());
    sample.group_events.push_back(event_index);
  }

  CallFilter filter;
  /// By sample number, from a column beside the calls; empty for a sample whose rows disagree.
  std::map<std::uint32_t, std::string> cancer_types;
  bool keeps_records = false;
  std::size_t rejected_count = 0;  ///< Calls of a counted class that a status or filter excluded.
  std::map<std::string, std::string>
      sample_directories;                  ///< For each sample named after a file, that file's directory.
  std::vector<Event> group_events;         ///< Fusions, and copy-number events that the input gives as gene groups.
  std::size_t placeholder_maf_number = 0;  ///< 1-based number of the MAF with the sample name "TUMOR"; 0 if none.
  std::size_t maf_count = 0;               ///< MAFs read, including those concatenated in one file.

 private:
  void count_calls(const Input& input, std::size_t count) {
    input.check_limit(call_count_ += count, limits::max_alteration_count, "alterations");
  }

  std::vector<SampleCalls> samples_;
  std::map<std::tuple<EventKind, Genes, std::string>, std::uint32_t> group_event_indices_;
  std::size_t call_count_ = 0;
};

}  // namespace driversweep::io
