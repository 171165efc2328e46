#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/method.hpp"

namespace driversweep::report {

/// The allowlist that every table passes on its way into the page. Any cell or file name of a cohort may identify a
/// patient, so text is retained only in columns whose origin is known.
class PrivacyFilter {
 public:
  /// A cancer type, a group or a selected gene is named if at least this many patients have it.
  static constexpr std::size_t min_patient_count = 3;
  /// The same limit for a gene that no point selects.
  static constexpr std::size_t min_unselected_patient_count = 10;

  /// `study` must outlive this object.
  PrivacyFilter(const Study& study, std::span<const Method> methods, std::span<const GeneId> selected_genes);

  /// Returns `tables` without the text columns that are not on the allowlist. Gene names become ids, and
  /// file names and private names are replaced by labels.
  [[nodiscard]] Tables filter_tables(const Tables& tables) const;

  /// Empty if the name of `gene` is private: it occurs in cohort files only, and could be a misplaced patient id.
  [[nodiscard]] std::string get_gene_label(GeneId gene) const;

  /// Returns the page's tables `audit` and `digests`, in which an input is identified by its sweep key.
  [[nodiscard]] Tables make_input_tables() const;

 private:
  [[nodiscard]] std::string redact_text(std::string text) const;
  /// Retains the examples that are a public gene name with its frequency.
  [[nodiscard]] std::string filter_examples(std::string_view examples) const;

  const Study& study_;
  std::vector<bool> is_public_gene_;
  std::set<std::string, std::less<>> verbatim_columns_;
  std::map<std::string, std::string, std::less<>> private_type_labels_;  ///< By name of type or group.
  std::vector<std::string> digest_labels_;                               ///< Parallel to Study::digests.
  std::map<std::string, std::string, std::less<>> input_labels_;         ///< By file name or AuditEntry::input.
};

}  // namespace driversweep::report
