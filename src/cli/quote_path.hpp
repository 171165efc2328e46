#pragma once

#include <string>

#include "io/text/shell_quote.hpp"

namespace driversweep::cli {

/// Quotes `path` as one shell argument that cannot be parsed as an option, for commands that the user may paste.
[[nodiscard]] inline std::string quote_path(const std::string& path) {
  return io::quote_shell_argument(path.starts_with('-') ? "./" + path : path);
}

}  // namespace driversweep::cli
