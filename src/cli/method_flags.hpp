#pragma once

#include <span>
#include <vector>

#include "cli/command.hpp"
#include "driversweep/core/method.hpp"
#include "sweep/config/entry.hpp"

namespace driversweep::cli {

/// One flag per parameter name, even if several methods have a parameter of that name.
[[nodiscard]] std::vector<Option> make_parameter_options();

/// The first of `candidates` that has every parameter of theirs that a flag sets, and that the inputs suit; failing
/// that, the last that has them.
[[nodiscard]] const Method& select_default_method(const sweep::Entry& document, const Arguments& arguments,
                                                  std::span<const Method* const> candidates, bool has_variant_classes);

/// Applies `--pathways`, `--method` and the parameters' flags to the method sections of `document`.
void apply_method_flags(sweep::Entry& document, const Arguments& arguments);

}  // namespace driversweep::cli
