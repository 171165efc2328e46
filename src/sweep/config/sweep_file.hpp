#pragma once

#include <string>
#include <string_view>

#include "sweep/config/entry.hpp"
#include "sweep/config/sweep.hpp"

// All of these throw InputError.
namespace driversweep::sweep {

/// The unvalidated entries of the sweep file at `path`.
[[nodiscard]] Entry read_sweep_document(const std::string& path);

/// Validates the keys and values of `document`, makes its paths absolute and builds its grids. Any input may be absent.
/// `data_dir` is relative to the directory of `document.source`; a path from a flag is relative to the working
/// directory, falling back to `data_dir`.
[[nodiscard]] Sweep resolve_sweep(const Entry& document);

/// Parses sweep file text, such as Sweep::text from a results file. Relative paths are resolved against the directory
/// of `path`, which is also used in error messages.
[[nodiscard]] Sweep parse_sweep(std::string_view text, const std::string& path = "sweep.toml");

}  // namespace driversweep::sweep
