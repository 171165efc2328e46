#include "io/formats/unread_cells.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "io/formats/gene_cells.hpp"

namespace driversweep::io {

void UnreadCells::add_cells(std::size_t first, std::size_t end) {
  constexpr std::size_t max_name_count = 10'000;
  end = std::min(end, input_.get_cells().size());
  bool has_text = false;
  for (std::size_t column = first; column < end; ++column) {
    const std::string_view cell = input_[column];
    if (is_missing(cell) || is_number(cell)) continue;
    has_text = true;
    if (names_.size() >= max_name_count || names_.find(cell)) continue;
    for (const std::string_view name : split_symbols(cell)) {
      const auto is_repeated = [&](std::size_t read_column) { return input_[read_column] == name; };
      if (name.size() <= limits::max_name_bytes && std::ranges::none_of(std::views::iota(0UZ, first), is_repeated))
        names_.add(name);
    }
  }
  row_count_ += has_text ? 1 : 0;
}

void UnreadCells::require_notes(std::string_view remedy) {
  std::size_t gene_count = 0;
  std::string_view first_gene;
  for (std::size_t index = 0; index < names_.size(); ++index)
    if (input_.get_context().is_known_gene(names_[index]) && gene_count++ == 0) first_gene = names_[index];
  if (gene_count > 0 && 4 * gene_count >= names_.size())
    input_.reject_file(std::format("cells without a header, such as \"{}\", may be genes or notes; {}",
                                   sanitize_text(first_gene), remedy));
  input_.get_counter("{row has|rows have} notes, which name no genes and were not read").add(row_count_);
}

}  // namespace driversweep::io
