// The man page and the shell completion, which the build installs.

#include <format>
#include <iostream>

#include "cli/commands.hpp"
#include "core/format.hpp"
#include "driversweep/core/version.hpp"

namespace driversweep::cli {
namespace {

/// Escapes `text` for roff, preserving line breaks. `\&` prevents a line from being parsed as a request.
std::string escape_roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char character : text) {
    if (character == '\\')
      escaped += "\\e";
    else if (character == '-')
      escaped += "\\-";
    else if (character == '\n')
      escaped += "\n.br\n\\&";
    else
      escaped += character;
  }
  return escaped;
}

std::string format_synopsis(const Command& command) {
  std::string line = "driversweep " + command.name;
  std::string trailing_arguments;
  for (const Option& option : command.options) {
    if (option.kind == Option::Kind::trailing)
      trailing_arguments = std::format(" [-- {}]", option.name);
    else if (option.is_positional())
      line += option.is_required ? " " + option.name : " [" + option.name + "]";
    else if (option.is_required)
      line += std::format(" {} {}", option.name, option.format_value_name());
  }
  return line + " [OPTIONS]" + trailing_arguments;
}

std::string format_option_entry(const Option& option) {
  const std::string short_option = option.short_name != 0 ? std::format("-{}, ", option.short_name) : "";
  return std::format(".TP\n\\fB{}\\fR {}\n{}\n", escape_roff(short_option + option.name),
                     escape_roff(option.format_value_name()), escape_roff(option.format_description()));
}

std::string format_man_page(std::span<const Command> visible_commands) {
  std::string page =
      std::format(".TH DRIVERSWEEP 1 \"\" \"driversweep {}\"\n.nh\n.ad l\n.SH NAME\ndriversweep \\- {}\n.SH SYNOPSIS\n",
                  get_version(), program_summary);
  for (const Command& command : visible_commands) page += escape_roff(format_synopsis(command)) + "\n.br\n";
  page += "driversweep \\-\\-help | \\-\\-version\n.SH COMMANDS\n";
  // The options of a group, such as Inputs, are identical in every command and are listed once.
  std::map<std::string, std::string> groups;
  for (const Command& command : visible_commands) {
    page += std::format(".SS {}\n{}\n", command.name, escape_roff(command.summary + ". " + command.details));
    std::map<std::string, std::string> entries;
    for (const Option& option : command.options) entries[option.group] += format_option_entry(option);
    page += entries[Option{}.group];
    entries.erase(Option{}.group);
    if (!entries.empty()) page += ".PP\nIt takes the shared options under:\n";
    for (const auto& [group, text] : entries) page += std::format(".br\n\\fB{}\\fR\n", group);
    groups.merge(entries);
    for (const std::string& example : command.examples)
      page += std::format(".IP\n.EX\n{}\n.EE\n", escape_roff(example));
  }
  page += ".SH SHARED OPTIONS\n";
  for (const auto& [group, text] : groups) page += std::format(".SS {}\n{}", group, text);
  return page + std::format(
                    ".SH ENVIRONMENT\n.TP\n.B PETSC_OPTIONS\nChooses PETSc's solver and preconditioner.\n"
                    ".TP\n.B DRIVERSWEEP_ISA\nThe widest set of vector instructions to use.\n"
                    ".SH DIAGNOSTICS\nResults go to standard output, progress and notes to standard error.\n{}\n"
                    ".SH SEE ALSO\n.BR mpirun (1),\n.BR sbatch (1)\n",
                    exit_status_help);
}

/// If there is no completion candidate, `-o default` makes bash complete file names.
std::string format_bash_completion(std::span<const Command> visible_commands) {
  std::string names;
  std::string choices;
  std::string options;
  for (const Command& command : visible_commands) {
    names += command.name + " ";
    std::string flags;
    for (const Option& option : command.options) {
      if (!option.is_positional()) flags += option.name + " ";
      if (!option.choices.empty())
        choices += std::format("    {}:{}:*) words='{}' ;;\n", command.name, option.name, join(option.choices, " "));
    }
    options += std::format("    {}:*:-*) words='{}--help' ;;\n", command.name, flags);
  }
  return std::format(R"(# shellcheck shell=bash
_driversweep() {{
  local words=
  case ${{COMP_WORDS[1]}}:$3:$2 in
{}{}  esac
  if ((COMP_CWORD == 1)); then words='{}--help --version'; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _driversweep driversweep
)",
                     choices, options, names);
}

ExitStatus print_manual(const Arguments& arguments) {
  std::vector<Command> visible_commands = make_commands();
  std::erase_if(visible_commands, [](const Command& command) { return command.is_hidden; });
  std::cout << (arguments.get_string("FORMAT") == "man" ? format_man_page(visible_commands)
                                                        : format_bash_completion(visible_commands));
  return ExitStatus::success;
}

}  // namespace

Command make_manual_command() {
  return {.name = "manual",
          .summary = "Print the man page or the completion for bash",
          .options = {{.name = "FORMAT", .help = "What to print", .is_required = true, .choices = {"man", "bash"}}},
          .run = print_manual,
          .is_hidden = true};
}

}  // namespace driversweep::cli
