#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace driversweep::io {

/// Returns the decoded contents of `path`, or nullopt if they exceed `max_bytes`. Throws InputError.
[[nodiscard]] std::optional<std::string> read_text(const std::string& path, std::size_t max_bytes);

}  // namespace driversweep::io
