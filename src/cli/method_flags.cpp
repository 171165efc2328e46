#include "cli/method_flags.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <string>

#include "cli/input_flags.hpp"
#include "driversweep/core/error.hpp"
#include "methods/registry.hpp"
#include "sweep/config/grid.hpp"

namespace driversweep::cli {
namespace {

std::string to_flag_name(std::string_view parameter) {
  std::string flag = std::format("--{}", parameter);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

void remove_unselected_methods(sweep::Entry& document, const std::vector<std::string>& selected_methods) {
  if (selected_methods.empty()) return;
  std::erase_if(document.children, [&](const sweep::Entry& section) {
    if (!methods::find_method(section.name) ||
        std::ranges::find(selected_methods, section.name) != selected_methods.end())
      return false;
    for (const sweep::Entry& entry : section.get_members())
      if (entry.is_from_flag) entry.throw_error(std::format("{} is not run; add it to --method", section.name));
    return true;
  });
}

/// The first method of `document` that uses pathways, or else the default one.
const Method& find_pathway_method(const sweep::Entry& document) {
  for (const Method& method : methods::get_methods())
    if (method.inputs.uses_pathways && document.find(method.name)) return method;
  return methods::get_default_pathway_method();
}

/// Parameters with the same name but different ranges, such as a restart probability and a weight, are incompatible.
bool are_parameters_compatible(const Parameter& a, const Parameter& b) {
  return a.kind == b.kind && (a.kind != Parameter::Kind::real || a.maximum == b.maximum);
}

/// A parameter's flag applies to the first selected method that has it, and to later methods with a compatible
/// parameter.
void set_parameters(sweep::Entry& document, const Arguments& arguments) {
  std::map<std::string, std::string_view> method_by_flag;
  std::map<std::string, const Parameter*> parameter_by_flag;
  for (const Method& method : methods::get_methods()) {
    for (const Parameter& parameter : method.parameters) {
      const std::string flag = to_flag_name(parameter.name);
      if (!arguments.has_value(flag)) continue;
      method_by_flag.emplace(flag, method.name);
      if (document.find(method.name) &&
          are_parameters_compatible(*parameter_by_flag.emplace(flag, &parameter).first->second, parameter))
        set_key(document, {std::string{method.name}, std::string{parameter.name}}, arguments.get_strings(flag), flag);
    }
  }
  for (const auto& [flag, method_name] : method_by_flag)
    if (!parameter_by_flag.contains(flag))
      throw InputError{flag, 0, std::format("no method that runs has this parameter; add --method {}", method_name)};
}

}  // namespace

std::vector<Option> make_parameter_options() {
  std::vector<Option> options;
  for (const Method& method : methods::get_methods()) {
    for (const Parameter& parameter : method.parameters) {
      const std::string flag = to_flag_name(parameter.name);
      auto option = std::ranges::find(options, flag, &Option::name);
      if (option == options.end())
        option = options.insert(option, {.name = flag,
                                         .help = "",
                                         .kind = Option::Kind::list,
                                         .placeholder = parameter.kind == Parameter::Kind::choice ? "NAME" : "X",
                                         .group = "Parameters (a value, several, or FROM:TO:STEP)"});
      option->help +=
          std::format("{}{}: {}\n  ({}; {})", option->help.empty() ? "" : "\n", method.name, parameter.help,
                      sweep::describe_allowed_values(parameter),
                      parameter.default_value ? "default " + sweep::format_parameter_value(*parameter.default_value)
                                              : "unset by default");
    }
  }
  return options;
}

const Method& select_default_method(const sweep::Entry& document, const Arguments& arguments,
                                    std::span<const Method* const> candidates, bool has_variant_classes) {
  std::vector<std::string_view> flagged_parameters;
  for (const Method* method : candidates)
    for (const Parameter& parameter : method->parameters)
      if (arguments.has_value(to_flag_name(parameter.name))) flagged_parameters.push_back(parameter.name);
  // A method that derives its evidence from mutation records would ignore the user's gene scores.
  const sweep::Entry* cohort = document.find("cohort");
  const bool can_use_records = has_variant_classes && (cohort == nullptr || cohort->find("scores") == nullptr);
  const Method* selected_method = nullptr;
  for (const Method* method : candidates) {
    const auto has_parameter = [&](std::string_view name) {
      return std::ranges::contains(method->parameters, name, &Parameter::name);
    };
    if (!std::ranges::all_of(flagged_parameters, has_parameter)) continue;
    selected_method = method;
    if (can_use_records || !method->inputs.uses_mutation_records) break;
  }
  // If the inputs do not suit the method that the flags select, its own validation reports the cause.
  return selected_method != nullptr ? *selected_method : *candidates.back();
}

void apply_method_flags(sweep::Entry& document, const Arguments& arguments) {
  if (arguments.has_value("--pathways"))
    set_key(document, {std::string{find_pathway_method(document).name}, "pathways"},
            arguments.get_strings("--pathways"), "--pathways");
  remove_unselected_methods(document, arguments.get_strings("--method"));
  set_parameters(document, arguments);
}

}  // namespace driversweep::cli
