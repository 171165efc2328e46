#include "cli/checked_sweep.hpp"

#include <algorithm>
#include <exception>
#include <format>
#include <iostream>
#include <print>

#include "cli/sweep_flags.hpp"
#include "core/variant_classes.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/io/load_study.hpp"
#include "io/export/audit_text.hpp"
#include "io/study/hypermutated_cohort.hpp"
#include "methods/registry.hpp"
#include "store/catalog.hpp"
#include "sweep/planning/notes.hpp"

namespace driversweep::cli {
namespace {

/// The methods whose results the run will add to.
std::vector<std::string> read_stored_methods(const Arguments& arguments) {
  if (!arguments.has_value("--output") || arguments.has_value("--overwrite")) return {};
  std::vector<std::string> names;
  try {
    const store::Catalog catalog{store::find_results_path(arguments.get_string("--output")), nullptr, false};
    for (const auto& [configuration_id, point_list_id] : catalog.get_grids())
      names.push_back(catalog.get_configurations()[configuration_id].method);
  } catch (const std::runtime_error&) {
    // The output does not exist yet, or the run itself will report why it is unreadable.
    return {};
  }
  return names;
}

/// The default methods, the preferred first, without those that precede one whose results the output holds.
std::vector<const Method*> list_default_methods(const Arguments& arguments) {
  const std::vector<const Method*> candidates = methods::get_default_methods();
  const std::vector<std::string> stored_names = read_stored_methods(arguments);
  const auto stored = std::ranges::find_first_of(candidates, stored_names, {}, &Method::name);
  return stored == candidates.end() ? candidates : std::vector(stored, candidates.end());
}

void validate_variant_classes(const sweep::Sweep& sweep, const Study& study) {
  for (const sweep::MethodGrid& grid : sweep.grids) {
    const Method& method = *methods::find_method(grid.method);
    if (method.requires_mutation_records && std::ranges::any_of(grid.tasks, method.requires_mutation_records) &&
        !has_variant_classes(study))
      throw InputError{std::format(
          "these settings of {} need mutations with variant classes, such as a MAF's Variant_Classification",
          method.name)};
  }
}

bool keeps_hypermutated_samples(const sweep::Sweep& sweep) {
  return !sweep.grids.empty() && std::ranges::all_of(sweep.grids, [](const sweep::MethodGrid& grid) {
    return methods::find_method(grid.method)->inputs.uses_hypermutated_samples;
  });
}

}  // namespace

CheckedSweep::CheckedSweep(const Arguments& arguments) {
  const sweep::Entry document = read_document(arguments);
  const auto candidates = has_method_section(document) ? std::vector<const Method*>{} : list_default_methods(arguments);
  sweep = resolve_document(document, arguments, candidates);
  std::exception_ptr hypermutated_error;
  try {
    study = io::load_study(sweep.inputs);
  } catch (const io::HypermutatedCohortError&) {
    if (!keeps_hypermutated_samples(sweep)) throw;
    hypermutated_error = std::current_exception();
    study = io::load_hypermutated_study(sweep.inputs);
  }
  if (candidates.size() > 1 && sweep.inputs.keeps_mutation_records && !has_variant_classes(study)) {
    sweep = resolve_document(document, arguments, candidates, false);
    if (!sweep.inputs.keeps_mutation_records) study.mutations = {};
    if (hypermutated_error && !keeps_hypermutated_samples(sweep)) std::rethrow_exception(hypermutated_error);
  }
  std::print(std::cerr, "{}", io::format_audit(study.audit));
  validate_variant_classes(sweep, study);
  for (const std::string& note : sweep::collect_sweep_warnings(sweep)) std::println(std::cerr, "Note: {}", note);
}

}  // namespace driversweep::cli
