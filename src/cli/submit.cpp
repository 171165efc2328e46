#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cctype>
#include <filesystem>
#include <format>
#include <iostream>

#include "cli/checked_sweep.hpp"
#include "cli/commands.hpp"
#include "cli/quote_path.hpp"
#include "driversweep/core/error.hpp"
#include "io/text/text.hpp"
#include "store/output_files.hpp"
#include "sweep/planning/pending_tasks.hpp"
#include "sweep/slurm/batch_script.hpp"
#include "sweep/slurm/job_environment.hpp"

namespace driversweep::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* sbatch_argument = "SBATCH_OPTIONS";

std::vector<std::string> get_environment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  return variables;
}

/// Null-terminated. Valid while `strings` lives.
std::vector<char*> to_c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t index = 0; index < strings.size(); ++index) pointers[index] = strings[index].data();
  return pointers;
}

/// Runs sbatch, without a shell, and returns whether it succeeded. It prints the job id itself.
bool run_sbatch(std::vector<std::string> sbatch_arguments, std::vector<std::string> environment) {
  sbatch_arguments.insert(sbatch_arguments.begin(), {"sbatch", "--parsable"});
  pid_t child_pid = 0;
  if (posix_spawnp(&child_pid, "sbatch", nullptr, nullptr, to_c_strings(sbatch_arguments).data(),
                   to_c_strings(environment).data()) != 0)
    throw std::runtime_error{"cannot run sbatch; submit on a login node of a Slurm cluster, or use driversweep run"};
  int status = 0;
  return waitpid(child_pid, &status, 0) == child_pid && status == 0;
}

/// The job reads its sweep as TOML, which allows control characters but not invalid UTF-8.
void require_utf8(const std::string& path) {
  std::string printable_path = path;
  std::erase_if(printable_path, [](unsigned char byte) { return std::iscntrl(byte) != 0; });
  if (!io::is_plain_text(printable_path))
    throw InputError{path, 0,
                     "has a path that is not UTF-8, so a job could not name it; rename the file or its directory"};
}

/// Validates the sweep and its inputs before submission, so that errors are not delayed by the queue.
sweep::BatchJob make_validated_job(const Arguments& arguments) {
  const CheckedSweep checked_sweep{arguments};
  for (const InputDigest& input : checked_sweep.study.digests) require_utf8(input.path);
  const sweep::PendingTasks pending_tasks =
      sweep::find_pending_tasks(arguments.get_string("--output"), checked_sweep.sweep, checked_sweep.study);
  sweep::BatchJob job{.program_path = fs::read_symlink("/proc/self/exe"),
                      .results_path = fs::absolute(arguments.get_string("--output")),
                      .sweep_text = checked_sweep.sweep.text,
                      .partition_count = static_cast<std::uint32_t>(arguments.get_integer("--array")),
                      .options = checked_sweep.sweep.slurm_options};
  sweep::add_sbatch_arguments(job.options, arguments.get_strings(sbatch_argument));
  sweep::add_default_options(
      job, [&] { return sweep::make_plan(checked_sweep.sweep, checked_sweep.study, pending_tasks.tasks); });
  return job;
}

std::string format_sbatch_failure(const sweep::BatchJob& job, const std::string& script_path) {
  const std::string message =
      job.options.contains("wait")
          ? "the job was rejected or did not finish; see " + job.options.at("output")
          : std::format("sbatch rejected {}; change its options under [slurm] or after --", script_path);
  return job.partition_count == 1 ? message
                                  : std::format(
                                        "{}. If sbatch calls the job array invalid, --array {} is not below the "
                                        "cluster's MaxArraySize (1001 by default; see scontrol show config)",
                                        message, job.partition_count);
}

ExitStatus submit_job(const Arguments& arguments) {
  // Copied first, so that the job does not inherit the MPI and BLAS variables set while tasks are timed.
  std::vector<std::string> environment = sweep::remove_allocation_variables(get_environment());
  const sweep::BatchJob job = make_validated_job(arguments);
  const std::string script = sweep::render_batch_script(job);
  if (arguments.has_value("--dry-run")) {
    std::cout << script;
    return ExitStatus::success;
  }

  const std::string path = job.results_path + ".sbatch";
  store::write_files_atomically({{path, script}});
  // The script has these options too, but they override the SBATCH_ variables only on the command line.
  std::vector<std::string> sbatch_arguments = arguments.get_strings(sbatch_argument);
  sbatch_arguments.push_back(path);
  if (!run_sbatch(std::move(sbatch_arguments), std::move(environment)))
    throw std::runtime_error{format_sbatch_failure(job, path)};
  std::println(std::cerr, "Submitted {}; the log is {}.\nNext: driversweep status {}", path, job.options.at("output"),
               quote_path(arguments.get_string("--output")));
  return ExitStatus::success;
}

}  // namespace

Command make_submit_command() {
  return {
      .name = "submit",
      .summary = "Run a sweep as a Slurm job",
      .details =
          "It checks the inputs, sizes the job from a few timed tasks unless told, saves the batch script as "
          "RESULTS.h5.sbatch and prints the job id. The job requeues itself before its time limit.",
      .examples = {"driversweep submit sweep.toml -o results.h5",
                   "driversweep submit sweep.toml -o results.h5 -- --partition=short --ntasks=128",
                   "driversweep submit sweep.toml -o results.h5 --array 50"},
      .options = {{.name = "--output",
                   .help = "The results file, on a disk that all nodes share",
                   .placeholder = "FILE",
                   .short_name = 'o',
                   .is_required = true},
                  {.name = "--array",
                   .help = "Split the sweep over this many independent jobs",
                   .kind = Option::Kind::integer,
                   .default_value = "1",
                   .minimum = 1},
                  {"--dry-run", "Print the batch script, and submit nothing", Option::Kind::flag},
                  {sbatch_argument, "After --: options for sbatch, which override [slurm]", Option::Kind::trailing}},
      .sweep_scope = SweepScope::full,
      .run = submit_job};
}

}  // namespace driversweep::cli
