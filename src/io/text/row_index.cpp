#include "io/text/row_index.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "io/text/limits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/text/row_index.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::io::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block_bytes = 64;

/// Returns a mask with bit i set where `block[i] == character`.
HWY_INLINE std::uint64_t match_bytes(const char* block, char character) {
  const hn::CappedTag<std::uint8_t, block_bytes> tag;
  std::uint64_t mask = 0;
  for (std::size_t offset = 0; offset < block_bytes; offset += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block + offset));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(bytes, hn::Set(tag, static_cast<std::uint8_t>(character))),
                      reinterpret_cast<std::uint8_t*>(&bits));
    mask |= bits << offset;
  }
  return mask;
}

}  // namespace

/// Fills the arrays of a RowIndex from index 1 on, and returns the row count.
std::size_t find_cell_starts(std::string_view text, char separator, std::uint32_t* cell_starts,
                             std::uint32_t* first_cells) {
  constexpr std::uint32_t unroll_count = 8;
  std::size_t row_count = 0;
  std::uint32_t cell_count = 0;
  std::uint64_t carry = 1;  // Whether the byte before the block ends a cell.
  std::array<char, block_bytes> last_block{};
  for (std::uint32_t offset = 0; offset <= text.size() && cell_count <= limits::max_column_count;
       offset += block_bytes) {
    const char* block = text.data() + offset;
    if (text.size() - offset < block_bytes) {
      *std::ranges::copy(text.substr(offset), last_block.begin()).out = '\n';
      block = last_block.data();
    }
    std::uint64_t newlines = match_bytes(block, '\n');
    std::uint64_t delimiters = newlines | match_bytes(block, separator);
    std::uint64_t stops = match_bytes(block, '"');
    if (separator == ' ') stops |= match_bytes(block, '\t') | (delimiters & (delimiters << 1 | carry));
    carry = delimiters >> (block_bytes - 1);
    for (newlines &= ~stops & (stops - 1); newlines != 0; newlines &= newlines - 1)
      first_cells[++row_count] =
          cell_count + static_cast<std::uint32_t>(std::popcount(delimiters & (newlines ^ (newlines - 1))));

    // Writing whole groups, past the last offset, avoids a mispredicted branch in each block.
    std::uint32_t* start = cell_starts + cell_count + 1;
    cell_count += static_cast<std::uint32_t>(std::popcount(delimiters));
    while (delimiters != 0) {
#pragma GCC unroll 8
      for (std::uint32_t index = 0; index < unroll_count; ++index, delimiters &= delimiters - 1)
        *start++ = offset + static_cast<std::uint32_t>(std::countr_zero(delimiters)) + 1;
    }
    if (stops != 0) break;
  }
  return row_count;
}

}  // namespace driversweep::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep::io {

HWY_EXPORT(find_cell_starts);

void RowIndex::index_lines(std::string_view text, char separator) {
  constexpr std::size_t padding_count = 66;  // One block, the first offset and the last.
  const auto grow_offsets = [](std::vector<std::uint32_t>& offsets, std::size_t count) {
    if (offsets.size() < count + padding_count) offsets.resize(count + padding_count);
  };
  grow_offsets(cell_starts_, std::min(text.size(), limits::max_column_count));
  grow_offsets(first_cells_, std::min(text.size(), max_indexed_bytes));
  text_ = text.data();
  next_row_ = 0;
  row_count_ = HWY_DYNAMIC_DISPATCH(find_cell_starts)(text, separator, cell_starts_.data(), first_cells_.data());
}

}  // namespace driversweep::io
#endif
