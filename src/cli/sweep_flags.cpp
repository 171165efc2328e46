#include "cli/sweep_flags.hpp"

#include <algorithm>
#include <format>

#include "cli/input_flags.hpp"
#include "cli/method_flags.hpp"
#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "methods/registry.hpp"
#include "sweep/config/sweep_file.hpp"

namespace driversweep::cli {
namespace {

std::vector<Option> make_method_options() {
  Option method{
      .name = "--method",
      .help = std::format("Run only these (default: those of the sweep file, or {}; {} without variant classes)",
                          methods::get_default_methods().front()->name, methods::get_default_methods().back()->name),
      .kind = Option::Kind::list};
  for (const Method& registered_method : methods::get_methods()) method.choices.emplace_back(registered_method.name);
  const std::string randomization_list = join(std::span{randomization_names}.subspan(1), ", ");
  std::vector<Option> options{
      method,
      {"--replicates",
       "Replicates of each randomization; N alone means stratified_permutation (default 0)\n" + randomization_list,
       Option::Kind::list, "[NAME=]N"},
      {"--keep-modules", "Keep the modules and pairs of replicates too", Option::Kind::flag},
      {"--by-cancer-type", "Run each cancer type beside the whole cohort", Option::Kind::flag},
      {"--by-group", "Run each group of --groups beside the whole cohort", Option::Kind::flag},
      {"--no-screen", "Send every solve through PETSc; the results are the same", Option::Kind::flag}};
  for (Option& option : options) option.group = "Sweep";
  return options;
}

void set_sweep_flags(sweep::Entry& document, const Arguments& arguments) {
  for (const std::string& argument : arguments.get_strings("--replicates")) {
    const char* default_prefix = argument.find('=') == std::string::npos ? "stratified_permutation=" : "";
    document.merge_overrides(
        sweep::parse_assignment(std::format("replicates.{}{}", default_prefix, argument), "--replicates"));
  }
  if (arguments.has_value("--by-cancer-type") && arguments.has_value("--by-group"))
    throw InputError{
        "--by-cancer-type and --by-group exclude each other; run them one after the other into one output"};
  const auto set_key_if_present = [&](const std::string& flag, const std::vector<std::string>& key,
                                      const std::string& value) {
    if (arguments.has_value(flag)) set_key(document, key, {value}, flag);
  };
  set_key_if_present("--keep-modules", {"replicates", "keep_modules"}, "true");
  set_key_if_present("--by-cancer-type", {"cohort", "by"}, "cancer_type");
  set_key_if_present("--by-group", {"cohort", "by"}, "group");
  set_key_if_present("--no-screen", {"screen"}, "false");
}

void require_inputs(const sweep::Entry& document, const sweep::Sweep& sweep) {
  const io::InputFiles& inputs = sweep.inputs;
  if (inputs.cohort.mutations.empty() && inputs.cohort.copy_number.empty())
    document.throw_error("no mutations are given; add --mutations FILE, or mutations under [cohort] in a sweep file");
  const auto requires_network = [](const sweep::MethodGrid& grid) {
    return methods::find_method(grid.method)->inputs.networks == NetworkUse::each;
  };
  if (inputs.networks.empty() && std::ranges::any_of(sweep.grids, requires_network))
    document.throw_error("no network is given; add --network FILE, or edges under [networks.NAME] in a sweep file");
}

}  // namespace

std::vector<Option> make_sweep_options(SweepScope scope) {
  if (scope == SweepScope::none) return {};
  std::vector<Option> options{{sweep_argument, "A sweep file; flags override its keys"}};
  options.append_range(make_input_options());
  if (scope == SweepScope::inputs) return options;
  for (const std::vector<Option>& option_group : {make_method_options(), make_parameter_options()})
    options.insert(options.end(), option_group.begin(), option_group.end());
  return options;
}

sweep::Entry read_document(const Arguments& arguments) {
  sweep::Entry document = arguments.has_value(sweep_argument)
                              ? sweep::read_sweep_document(arguments.get_string(sweep_argument))
                              : sweep::Entry{.source = "command line"};
  apply_input_flags(document, arguments);
  set_sweep_flags(document, arguments);
  for (const std::string& assignment : arguments.get_strings("--set"))
    document.merge_overrides(sweep::parse_assignment(assignment, "--set"));

  for (const std::string& name : arguments.get_strings("--method")) document.get_or_add_member(name, "--method");
  return document;
}

bool has_method_section(const sweep::Entry& document) {
  return std::ranges::any_of(methods::get_methods(), [&](const Method& method) { return document.find(method.name); });
}

sweep::Sweep resolve_document(sweep::Entry document, const Arguments& arguments,
                              std::span<const Method* const> default_methods, bool has_variant_classes) {
  const bool is_full = arguments.sweep_scope == SweepScope::full;
  if (is_full && !has_method_section(document))
    document.get_or_add_member(
        std::string{select_default_method(document, arguments, default_methods, has_variant_classes).name}, "--method");
  apply_method_flags(document, arguments);

  sweep::Sweep sweep = sweep::resolve_sweep(document);
  if (is_full) require_inputs(document, sweep);
  return sweep;
}

sweep::Sweep Arguments::load_sweep() const {
  return resolve_document(read_document(*this), *this, methods::get_default_methods());
}

}  // namespace driversweep::cli
