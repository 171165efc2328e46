#pragma once

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <string>
#include <string_view>

#include "driversweep/core/error.hpp"
#include "driversweep/io/load_study.hpp"
#include "io/export/audit_text.hpp"
#include "support/catch.hpp"
#include "support/scratch_files.hpp"

namespace driversweep::test {

/// Test fixture that writes a study's input files from strings.
struct InputFixture : io::InputFiles {
  ScratchFiles scratch;
  int file_count = 0;

  /// The files are named f1, f2, …
  std::string write_file(std::string_view text) { return scratch.write_file("f" + std::to_string(++file_count), text); }
  void add_mutations(std::string_view text) { cohort.mutations.push_back(write_file(text)); }

  [[nodiscard]] Study load_inputs() const { return io::load_study(*this); }

  /// Returns the message of the InputError that load_inputs throws.
  [[nodiscard]] std::string get_error_message() const {
    try {
      return "not rejected: " + io::format_audit(load_inputs().audit);
    } catch (const InputError& error) {
      return error.what();
    }
  }
};

/// "S1: KRAS TP53; S2:".
inline std::string format_calls(const Study& study, const Alterations& calls) {
  const auto genes_by_sample = calls.get_transpose(study.samples.size());
  std::string text;
  for (std::size_t sample_index = 0; sample_index < study.samples.size(); ++sample_index) {
    const std::string genes = study.genes.join_names(genes_by_sample[to_sample_id(sample_index)]);
    text += (sample_index > 0 ? "; " : "") + study.samples[to_sample_id(sample_index)] +
            (genes.empty() ? ":" : ": " + genes);
  }
  return text;
}

inline std::string format_calls(const Study& study) { return format_calls(study, study.cohort.altered); }

inline const std::string& get_sample_name(const Study& study, SampleId sample) {
  const std::size_t index = to_index(sample);
  return index < study.samples.size() ? study.samples[sample]
                                      : study.hypermutated.names.at(index - study.samples.size());
}

/// "S1 TP53 missense 175 17:7675088 C>T; …".
inline std::string format_records(const Study& study) {
  constexpr std::array class_names{"unknown",    "silent",      "missense", "in_frame",  "nonsense",
                                   "frameshift", "splice_site", "nonstop",  "start_loss"};
  constexpr std::string_view bases = "-ACGT";
  std::string text;
  for (const Mutation& record : study.mutations)
    text += std::format("{}{} {} {} {} {}:{} {}>{}", text.empty() ? "" : "; ", get_sample_name(study, record.sample),
                        study.genes[record.gene], class_names.at(to_index(record.variant_class)), record.codon,
                        record.chromosome, record.position, bases.at(to_index(record.reference_allele)),
                        bases.at(to_index(record.alternate_allele)));
  return text;
}

/// "amplification MYC 8: S1 S2; …", where 8 is the chromosome. A name follows the chromosome.
inline std::string format_events(const Study& study) {
  constexpr std::array kind_names{"mutation", "amplification", "deletion", "copy_number", "fusion"};
  std::string text;
  for (const auto& [index, event] : std::views::enumerate(study.events)) {
    text +=
        std::format("{}{} {} {}{}{}:", text.empty() ? "" : "; ", kind_names.at(to_index(event.kind)),
                    study.genes.join_names(event.genes), event.chromosome, event.name.empty() ? "" : " ", event.name);
    for (const SampleId sample : study.event_samples[static_cast<EventId>(index)])
      text += ' ' + get_sample_name(study, sample);
  }
  return text;
}

/// Returns the count of the first audit entry that contains `substring`, or 0 if there is none.
inline std::int64_t get_audit_count(const Study& study, std::string_view substring) {
  const auto entry =
      std::ranges::find_if(study.audit, [&](auto& line) { return line.item.find(substring) != std::string::npos; });
  return entry == study.audit.end() ? 0 : entry->count;
}

}  // namespace driversweep::test
