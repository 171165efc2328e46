#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "sweep/config/entry.hpp"

namespace driversweep::cli {

/// The flags that name input files or control how they are read.
[[nodiscard]] std::vector<Option> make_input_options();

/// Applies those flags to `document`, except `--pathways` and `--set`.
void apply_input_flags(sweep::Entry& document, const Arguments& arguments);

/// Sets the entry at the path `key` of `document` to the `values` of `flag`.
void set_key(sweep::Entry& document, const std::vector<std::string>& key, const std::vector<std::string>& values,
             const std::string& flag);

}  // namespace driversweep::cli
