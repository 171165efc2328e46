#pragma once

#include <span>
#include <vector>

#include "cli/command.hpp"
#include "driversweep/core/method.hpp"
#include "sweep/config/entry.hpp"

namespace driversweep::cli {

/// The name of the sweep file among a command's arguments.
inline constexpr const char* sweep_argument = "SWEEP.toml";

/// Returns the options for the sweep file and the flags that override its keys, which Arguments::load_sweep reads.
[[nodiscard]] std::vector<Option> make_sweep_options(SweepScope scope);

/// Reads the sweep file and applies the flags, except those that depend on which methods run.
[[nodiscard]] sweep::Entry read_document(const Arguments& arguments);

[[nodiscard]] bool has_method_section(const sweep::Entry& document);

/// Applies the remaining flags and validates the result. If `document` names no method, the sweep runs the one
/// that select_default_method() selects from `default_methods`.
[[nodiscard]] sweep::Sweep resolve_document(sweep::Entry document, const Arguments& arguments,
                                            std::span<const Method* const> default_methods,
                                            bool has_variant_classes = true);

}  // namespace driversweep::cli
