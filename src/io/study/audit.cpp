#include "io/study/audit.hpp"

#include <algorithm>
#include <format>

#include "core/format.hpp"
#include "io/export/audit_text.hpp"
#include "io/text/name_table.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

constexpr std::string_view row_count_prefix = "{row|rows} read as ";

/// Replaces "{singular|plural}" in `entry.item` with the form that matches `entry.count`.
void select_plural_form(AuditEntry& entry) {
  std::string& item = entry.item;
  if (!item.starts_with('{')) return;
  const std::size_t separator_position = item.find('|');
  const std::size_t end = item.find('}');
  item = (entry.count == 1 ? item.substr(1, separator_position - 1)
                           : item.substr(separator_position + 1, end - separator_position - 1)) +
         item.substr(end + 1);
}

}  // namespace

Counter::Counter(std::string input, std::string item, bool is_warning)
    : entry_{std::move(input), std::move(item), 0, "", is_warning} {}

void Counter::add_line(std::size_t line_number) {
  add(entry_.count == 0 ? std::format("first on line {}", line_number) : "");
}

void Counter::add_example(std::string_view example) {
  constexpr std::size_t max_example_count = 5;
  if (examples_.size() == max_example_count && example >= examples_.back()) return;
  const auto position = std::lower_bound(examples_.begin(), examples_.end(), example);
  if (example.empty() || (position != examples_.end() && *position == example)) return;
  examples_.emplace(position, example);
  if (examples_.size() > max_example_count) examples_.pop_back();
}

bool Counter::matches_item(std::string_view input, std::string_view item) const {
  return entry_.item == item && entry_.input == input;
}

AuditEntry Counter::to_entry() const {
  AuditEntry entry = entry_;
  for (const std::string& example : examples_)
    entry.examples.append(entry.examples.empty() ? "" : ", ").append(sanitize_text(example));
  return entry;
}

Counter& Audit::find_or_add_counter(std::string_view input, std::string_view item, bool is_warning) {
  const auto iterator =
      std::ranges::find_if(counters_, [&](const Counter& counter) { return counter.matches_item(input, item); });
  return iterator != counters_.end() ? *iterator
                                     : counters_.emplace_back(std::string{input}, std::string{item}, is_warning);
}

Counter& Audit::get_row_counter(std::string_view input, std::string_view format) {
  return get_counter(input, std::string{row_count_prefix}.append(format));
}

std::vector<AuditEntry> Audit::get_entries(const std::function<bool(std::string_view)>& is_private) const {
  std::vector<AuditEntry> entries;
  for (const Counter& counter : counters_)
    if (counter.get_count() > 0) entries.push_back(counter.to_entry());
  entries.insert(entries.end(), explicit_entries_.begin(), explicit_entries_.end());
  NameTable inputs;
  for (const AuditEntry& entry : entries) inputs.add(entry.input);
  std::ranges::stable_sort(entries, {}, [&](const AuditEntry& entry) {
    return std::pair{*inputs.find(entry.input), !entry.item.starts_with(row_count_prefix)};
  });
  for (AuditEntry& entry : entries) {
    select_plural_form(entry);
    auto examples = split_tokens(entry.examples, ",");
    if (std::erase_if(examples, is_private) > 0) entry.examples = join(examples, ", ");
  }
  return entries;
}

std::string format_audit(std::span<const AuditEntry> audit) {
  std::string text;
  const std::string* input = nullptr;
  for (const AuditEntry& entry : audit) {
    if (input == nullptr || *input != entry.input) text += entry.input + '\n';
    input = &entry.input;
    text += std::format("{} {:>10} {}", entry.is_warning ? '!' : ' ',
                        format_with_commas(static_cast<std::size_t>(entry.count)), entry.item);
    text += entry.examples.empty() ? "\n" : std::format(" ({})\n", entry.examples);
  }
  return text;
}

}  // namespace driversweep::io
