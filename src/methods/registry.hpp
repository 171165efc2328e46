#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "driversweep/core/method.hpp"

namespace driversweep::methods {

/// Every method, in the order in which tables list them.
[[nodiscard]] std::span<const Method> get_methods();

/// Null if no method is called `name`.
[[nodiscard]] const Method* find_method(std::string_view name);

/// The candidates for a sweep that names no method, the preferred first. The last needs no mutation records.
[[nodiscard]] std::vector<const Method*> get_default_methods();

/// The first method with Inputs::uses_pathways. Its name prefixes the keys of the pathway files in stored results.
[[nodiscard]] const Method& get_default_pathway_method();

/// Appends a method that is defined outside this library. Invalidates what the functions above have returned.
void register_method(Method method);

}  // namespace driversweep::methods
