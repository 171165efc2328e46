#include "cli/program.hpp"

#include <csignal>
#include <iostream>
#include <new>

#include "cli/commands.hpp"
#include "cli/parse.hpp"
#include "driversweep/core/error.hpp"
#include "sweep/execution/ranks.hpp"

namespace driversweep::cli {
namespace {

ExitStatus execute_command_line(std::vector<std::string> arguments) {
  const std::vector<Command> commands = make_commands();
  const ParsedCommandLine request = parse_command_line(std::move(arguments), commands);
  if (!request.command) std::cout << request.text;
  const ExitStatus status = request.command ? request.command->run(request.arguments) : ExitStatus::success;
  if (!std::cout.flush()) throw std::runtime_error{"cannot write to standard output; check the free disk space"};
  return status;
}

ExitStatus report_error(const std::string& message, ExitStatus status) {
  std::cerr << "driversweep: " + message + "\n";
  return status;
}

ExitStatus run_and_report_errors(std::span<char*> arguments) {
  try {
    return execute_command_line({arguments.begin(), arguments.end()});
  } catch (const InputError& error) {
    return report_error(error.what(), ExitStatus::bad_input);
  } catch (const std::bad_alloc&) {
    return report_error("out of memory; driversweep plan tells how much a sweep needs", ExitStatus::failure);
  } catch (const std::exception& error) {
    return report_error(error.what(), ExitStatus::failure);
  }
}

}  // namespace

int run_program(int argc, char** argv) {
  // Exceeding the file size limit then fails the write, as a full disk does.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return sweep::run_on_first_rank([&] { return static_cast<int>(run_and_report_errors({argv + 1, argv + argc})); });
}

}  // namespace driversweep::cli
