#include "io/study/overlap.hpp"

#include <algorithm>
#include <format>

#include "core/plural.hpp"
#include "driversweep/core/error.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

std::string format_name_summary(const NameSummary& summary) {
  std::string examples;
  for (const std::string_view name : summary.examples)
    examples += (examples.empty() ? ", such as " : ", ") + sanitize_text(name);
  return std::format("{} has {}{}", summary.input, format_with_commas(summary.count), examples);
}

}  // namespace

void require_overlap(const NameSummary& a, const NameSummary& b, std::size_t overlap_count, std::string_view noun,
                     std::string_view hint) {
  if (overlap_count > 0 && 20 * overlap_count >= std::min(a.count, b.count)) return;
  const std::string reason = overlap_count == 0
                                 ? "do not overlap: they share no " + pluralize_noun(noun, 0)
                                 : "hardly overlap: they share only " + format_count(overlap_count, noun);
  throw InputError{std::format("{} and {} {} ({}; {}); {}", a.input, b.input, reason, format_name_summary(a),
                               format_name_summary(b), hint)};
}

}  // namespace driversweep::io
