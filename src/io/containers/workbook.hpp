#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace driversweep::io {

/// Fills a buffer and returns the byte count, which is 0 only at the end of the stream.
using ByteStream = std::function<std::size_t(std::span<char>)>;

struct Sheet {
  std::string name;
  std::function<ByteStream()> open;  ///< Streams the sheet as tab-separated text, in which line n is row n.
};

/// Returns the visible, non-empty sheets of the .xlsx workbook `path`, and throws InputError if there are none. Returns
/// an empty vector for any other zip archive.
[[nodiscard]] std::vector<Sheet> list_sheets(const std::string& path);

}  // namespace driversweep::io
