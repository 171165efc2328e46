// The only file that includes CLI11, which is slow to compile.

#include "cli/parse.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <format>
#include <iterator>

#include "cli/commands.hpp"
#include "cli/sweep_flags.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/core/version.hpp"
#include "io/export/write_table.hpp"
#include "io/text/suggestion.hpp"
#include "sweep/config/entry.hpp"

namespace driversweep::cli {
namespace {

using Kind = Option::Kind;
using Tokens = std::vector<std::string>;

constexpr std::size_t help_column = 32;

/// CLI11 before version 2.5 does not wrap lines.
std::string wrap_lines(std::string text) {
  constexpr std::size_t width = 100;
  for (std::size_t start = 0; text.size() - start > width; ++start) {
    start = std::min(text.find('\n', start), text.rfind(' ', start + width));
    text.at(start) = '\n';
  }
  return text;
}

std::string format_footer(const Command& command) {
  std::string text = wrap_lines(command.details);
  if (!command.examples.empty()) text += text.empty() ? "Examples:" : "\n\nExamples:";
  for (const std::string& example : command.examples) text += "\n  " + example;
  return text;
}

/// Throws InputError if `token` is not a valid value of `option`.
void validate_option_value(const Option& option, const std::string& token) {
  if (option.kind == Kind::flag && token != "true")
    throw InputError{option.name + " takes no value; give it without one, or omit it"};
  // CLI11 takes the token after an option as its value even if that token is another option.
  if (!option.is_positional() && token.starts_with("--"))
    throw InputError{std::format("{} requires a value, but is followed by {}", option.name, token)};
  const sweep::Entry entry{
      .kind = sweep::Entry::Kind::scalar, .key = "its value", .value = token, .source = option.name};
  if (!option.choices.empty() && !std::ranges::contains(option.choices, token))
    entry.throw_error(std::format("there is no \"{}\"; {}", token, io::format_suggestion(token, option.choices)));
  if (option.kind == Kind::integer)
    (void)entry.parse_integer(static_cast<std::int64_t>(option.minimum), static_cast<std::int64_t>(option.maximum));
  if (option.kind == Kind::real && (entry.parse_real() < option.minimum || entry.parse_real() > option.maximum))
    entry.throw_error(std::format("its value is {}; give a number from {} to {}", token,
                                  io::format_cell(option.minimum), io::format_cell(option.maximum)));
}

void declare_option(CLI::App& parser, const Option& option) {
  const std::string names =
      option.short_name != 0 ? std::format("-{},{}", option.short_name, option.name) : option.name;
  CLI::Option* declaration = option.kind == Kind::flag ? parser.add_flag(names) : parser.add_option(names);
  declaration->description(option.format_description())->required(option.is_required);
  declaration->each([&option](const std::string& token) { validate_option_value(option, token); });
  if (!option.is_positional()) declaration->group(option.group)->option_text(option.format_value_name());
  if (option.kind != Kind::flag && !option.is_positional()) declaration->type_name("value");
  if (option.kind == Kind::repeated) declaration->take_all();
  if (option.kind == Kind::list) declaration->expected(1, -1)->allow_extra_args()->take_all();
}

/// Moves the sweep file from `tokens` to `arguments`: in `--beta 0.3 0.4 sweep.toml` the list option would consume it.
void extract_sweep_file(CLI::App& parser, Tokens& tokens, Arguments& arguments) {
  for (auto token = tokens.begin(); ++token != tokens.end();) {
    if (token->starts_with('-') || !token->ends_with(".toml")) continue;
    const CLI::Option* previous_option = token[-1].starts_with('-') ? parser.get_option_no_throw(token[-1]) : nullptr;
    if (previous_option != nullptr && previous_option->get_expected_min() > 0) continue;
    arguments.values[sweep_argument].push_back(*token);
    token = std::prev(tokens.erase(token));
  }
}

/// Declares the options of `command`, and moves the tokens that CLI11 cannot assign to `arguments`.
void prepare_command(CLI::App& parser, const Command& command, Tokens& tokens, Arguments& arguments) {
  parser.footer(format_footer(command));
  for (const Option& option : command.options) {
    if (option.kind != Kind::trailing) {
      declare_option(parser, option);
    } else if (const auto separator = std::ranges::find(tokens, "--"); separator != tokens.end()) {
      // CLI11 would assign the first token after `--` to an optional positional argument.
      arguments.values[option.name].assign(separator + 1, tokens.end());
      tokens.erase(separator, tokens.end());
    }
  }
  if (command.sweep_scope != SweepScope::none) extract_sweep_file(parser, tokens, arguments);
}

/// Reports a misspelled option in preference to `error`, which is usually its consequence.
std::string format_parse_error(const CLI::App& parser, const Command& command, const CLI::ParseError& error) {
  Tokens known_names{"--help"};
  for (const Option& option : command.options)
    if (!option.is_positional()) known_names.push_back(option.name);
  for (const std::string& token : parser.remaining())
    if (const std::string name = token.substr(0, token.find('=')); name.starts_with("--") && name != "--")
      return std::format("{} has no option {}; {}", command.name, name, io::format_suggestion(name, known_names));
  return std::format("{}; see driversweep {} --help", error.what(), command.name);
}

Arguments add_defaults(const Command& command, Arguments arguments) {
  arguments.sweep_scope = command.sweep_scope;
  for (const Option& option : command.options)
    if (!option.default_value.empty()) arguments.values.try_emplace(option.name, 1, option.default_value);
  return arguments;
}

ParsedCommandLine parse_options(CLI::App& program_parser, const Command& command, Tokens tokens) {
  CLI::App& parser = *program_parser.get_subcommand(command.name);
  Arguments arguments;
  prepare_command(parser, command, tokens, arguments);
  try {
    program_parser.parse(Tokens{tokens.rbegin(), tokens.rend()});
  } catch (const CLI::CallForHelp&) {
    for (const Option& option : command.options)
      if (option.kind == Kind::trailing) parser.add_option(option.name)->description(option.help)->expected(1, -1);
    return {.text = program_parser.help()};
  } catch (const CLI::ParseError& error) {
    throw InputError{format_parse_error(parser, command, error)};
  }
  for (const Option& option : command.options) {
    if (option.kind == Kind::trailing) continue;
    for (const std::string& token : parser.get_option(option.name)->results())
      arguments.values[option.name].push_back(token);
  }
  if (const Tokens files = arguments.get_strings(sweep_argument); files.size() > 1)
    throw InputError{std::format("both {} and {} are given as the sweep file; give one", files[0], files[1])};
  return {&command, add_defaults(command, std::move(arguments))};
}

}  // namespace

Arguments complete_arguments(const Command& command, Arguments arguments) {
  for (const Option& option : command.options) {
    const Tokens values = arguments.get_strings(option.name);
    if (option.is_required && values.empty()) throw InputError{option.name + " is required"};
    if (values.size() > 1 && !option.takes_several_values())
      throw InputError{std::format("{} has {} values; give one", option.name, values.size())};
    for (const std::string& value : values) validate_option_value(option, value);
  }
  return add_defaults(command, std::move(arguments));
}

ParsedCommandLine parse_command_line(Tokens tokens, std::span<const Command> commands) {
  CLI::App parser{std::format("{}.", program_summary), "driversweep"};
  parser.get_formatter()->column_width(help_column);
  Tokens visible_names;
  for (const Command& command : commands) {
    parser.add_subcommand(command.name, command.summary)->group(command.is_hidden ? "" : "Commands");
    if (!command.is_hidden) visible_names.push_back(command.name);
  }
  parser.require_subcommand(1);
  parser.footer(std::format("driversweep COMMAND --help lists a command's options.\n{}", exit_status_help));
  parser.set_version_flag("--version", std::format("driversweep {}", get_version()));

  if (tokens.empty()) throw InputError{"no command is given; see below\n" + parser.help()};
  if (tokens.front() == "help") tokens = tokens.size() == 2 ? Tokens{tokens.back(), "--help"} : Tokens{"--help"};
  if (const auto command = std::ranges::find(commands, tokens.front(), &Command::name); command != commands.end())
    return parse_options(parser, *command, std::move(tokens));
  const std::string& name = tokens.front();
  if (parser.get_help_ptr()->check_name(name)) return {.text = parser.help()};
  if (parser.get_version_ptr()->check_name(name)) return {.text = parser.version() + "\n"};
  throw InputError{std::format("there is no command {}; {}", name, io::format_suggestion(name, visible_names))};
}

}  // namespace driversweep::cli
