#include "io/study/name_dictionary.hpp"

#include <algorithm>
#include <format>

#include "driversweep/core/error.hpp"
#include "io/text/limits.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {

void NameDictionary::validate_new_name(std::string_view text) const {
  if (text.size() > limits::max_name_bytes)
    throw InputError{std::format("the {} name \"{}\" exceeds the limit of {} bytes; check the separators", kind_,
                                 sanitize_text(text), format_with_commas(limits::max_name_bytes))};
  if (!is_plain_text(text))
    throw InputError{
        std::format("the {} name \"{}\" contains a control character or is not UTF-8; correct it, or save the "
                    "file as UTF-8 text",
                    kind_, sanitize_text(text))};
  if (std::max(names_.size(), spellings_.size()) == limits::max_name_count)
    throw InputError{std::format("the inputs exceed the limit of {} {} names; check that this column contains them",
                                 format_with_commas(limits::max_name_count), kind_)};
}

NameDictionary::Entry NameDictionary::look_up_spelling(std::string_view text) {
  if (const std::uint32_t index = spellings_.find_number(text); index != no_number) return entries_[index];
  validate_new_name(text);
  const auto [name, status] = normalizer_(text);
  const bool is_retained = status < NameStatus::normal_tissue;
  const Entry entry{is_retained ? names_.add(name) : 0, status};
  if (traits_.size() < names_.size()) {
    const auto is_markup = [](char c) { return c == ' ' || c == ',' || c == ';' || c == ')' || c == '_'; };
    const bool is_placeholder = status == NameStatus::placeholder;
    traits_.push_back({is_placeholder ? status : NameStatus::retained,
                       !is_placeholder && !may_be_date_serial(name) && std::ranges::none_of(name, is_markup)});
  }
  if (!is_retained || name != text) {
    spellings_.add(text);
    entries_.push_back(entry);
  }
  return entry;
}

NameDictionary::SortedNames NameDictionary::get_sorted_names() const {
  SortedNames sorted_names{{}, std::vector<std::uint32_t>(names_.size())};
  sorted_names.names.reserve(names_.size());
  for (const std::uint32_t number : names_.get_sorted_numbers()) {
    sorted_names.sorted_indices[number] = static_cast<std::uint32_t>(sorted_names.names.size());
    sorted_names.names.push_back(names_[number]);
  }
  return sorted_names;
}

}  // namespace driversweep::io
