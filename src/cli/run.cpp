#include <algorithm>
#include <charconv>
#include <format>
#include <iostream>

#include "analysis/summary.hpp"
#include "analysis/summary/point_notes.hpp"
#include "cli/checked_sweep.hpp"
#include "cli/commands.hpp"
#include "cli/quote_path.hpp"
#include "cli/sweep_flags.hpp"
#include "driversweep/core/error.hpp"
#include "methods/registry.hpp"
#include "sweep/execution/run_sweep.hpp"
#include "sweep/execution/signals.hpp"
#include "sweep/open_results.hpp"
#include "sweep/planning/sweep_points.hpp"

namespace driversweep::cli {
namespace {

sweep::SweepPartition parse_partition(const std::string& text) {
  sweep::SweepPartition partition;
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, partition.number).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, partition.count).ptr != end || partition.number < 1 ||
      partition.number > partition.count)
    throw InputError{"--part " + text + " is not I/N with I from 1 to N; write, for example, --part 3/10"};
  return partition;
}

sweep::RunOptions make_run_options(const Arguments& arguments) {
  sweep::RunOptions options{arguments.get_string("--output"), arguments.has_value("--overwrite")};
  options.is_embedded = arguments.is_embedded;
  if (arguments.has_value("--part")) options.partition = parse_partition(arguments.get_string("--part"));
  if (options.should_overwrite && options.partition.number > 0)
    throw InputError{"with --overwrite each part would discard the work of the others; delete the old results first"};
  return options;
}

/// Throws InputError if `output` is an input file, even with --overwrite.
void validate_output_path(const std::filesystem::path& output, const Arguments& arguments, const Study& study) {
  std::vector<std::string> inputs = arguments.get_strings(sweep_argument);
  for (const InputDigest& input : study.digests) inputs.push_back(input.path);
  std::error_code ignored_error;
  for (const std::string& input : inputs)
    if (std::filesystem::equivalent(input, output, ignored_error))
      throw InputError{output.string(), 0, "this is an input of the run; choose another output, such as results.h5"};
}

/// How the user of the run reads `table`.
std::string format_table_source(const sweep::RunOptions& options, std::string_view table) {
  return options.is_embedded ? std::format("the table {}", table)
                             : std::format("driversweep export {} {}", quote_path(options.output_path), table);
}

/// Prints the first `max_note_count` distinct notes of `requested_points`, or of all points if it is empty.
void print_notes(const store::ResultsFile& results, const sweep::RunOptions& options,
                 std::span<const std::size_t> requested_points) {
  constexpr std::size_t max_note_count = 5;
  std::vector<std::string> notes = analysis::collect_point_notes(results, requested_points, max_note_count + 1);
  if (notes.size() > max_note_count) notes.back() = "There are more notes: " + format_table_source(options, "notes");
  for (const std::string& note : notes) std::println(std::cerr, "Note: {}", note);
}

void print_results(const sweep::RunOptions& options, const sweep::Sweep& sweep, const Study& study,
                   const sweep::SweepRunResult& run_result) {
  const store::ResultsFile results = sweep::open_results(options.output_path);
  const bool has_other_points = results.get_row_count("points") > run_result.point_count;
  const bool is_subset = has_other_points || (run_result.has_earlier_runs && run_result.failed_count > 0);
  const std::vector<std::size_t> requested_points =
      is_subset ? sweep::find_sweep_points(results, sweep, study) : std::vector<std::size_t>{};
  print_notes(results, options, requested_points);
  if (has_other_points)
    std::println(
        std::cerr,
        "Note: This sweep has {} of the {} points in these results; the rest are from earlier runs. The summary shows "
        "this sweep's points, and the analysis covers them all.",
        run_result.point_count, results.get_row_count("points"));
  if (is_subset ? requested_points.empty() : results.get_row_count("points") == 0) return;
  std::cout << analysis::format_summary(results, run_result.has_earlier_runs ? results.get_study() : study,
                                        methods::get_methods(), requested_points);
  if (options.is_embedded) return;
  const std::string path = quote_path(options.output_path);
  const std::string report_path = quote_path(std::filesystem::path{options.output_path}.replace_extension(".html"));
  const std::string filter =
      requested_points.size() == 1 ? std::format(" --where point={}", requested_points.front()) : "";
  std::println(std::cout, "\nNext:\n  driversweep report {0} -o {1}{2}\n  driversweep export {0} {3}{2}", path,
               report_path, filter,
               results.get_row_count("drivers") > 0   ? "drivers"
               : results.get_row_count("modules") > 0 ? "modules"
               : results.get_row_count("pairs") > 0   ? "pairs"
                                                      : "points");
}

ExitStatus execute_run(const Arguments& arguments) {
  if (!arguments.is_embedded) sweep::exit_on_stop_signal();
  const sweep::RunOptions options = make_run_options(arguments);
  const auto [sweep, study] = CheckedSweep{arguments};
  validate_output_path(options.output_path, arguments, study);
  const sweep::SweepRunResult run_result = sweep::run_sweep(sweep, study, options);
  if (run_result.is_merged)
    print_results(options, sweep, study, run_result);
  else
    std::cerr << "This part is saved. The last part to end will merge them all.\n";
  if (run_result.failed_count == 0) return ExitStatus::success;
  std::cout.flush();
  throw std::runtime_error{std::format(
      "{} of the tasks failed{}. The column error of {} has each cause, and the same command "
      "tries them again",
      run_result.failed_count, run_result.first_error.empty() ? "" : ", the first with: " + run_result.first_error,
      format_table_source(options, "tasks"))};
}

}  // namespace

Command make_run_command() {
  return {.name = "run",
          .summary = "Run a sweep, alone or under mpirun or srun",
          .details =
              "Run again, it resumes, or computes only the points that are new. Ctrl-C, TERM or USR1 stops it "
              "with the finished work saved.",
          .examples = {"driversweep run --mutations cohort.maf --network network.tsv -o results.h5",
                       "mpirun -n 8 driversweep run sweep.toml -o results.h5"},
          .options = {{.name = "--output",
                       .help = "The results file",
                       .placeholder = "FILE",
                       .short_name = 'o',
                       .is_required = true},
                      {.name = "--overwrite",
                       .help = "Discard what the output holds, and start again",
                       .kind = Option::Kind::flag},
                      {.name = "--part",
                       .help = "Run only partition I of N, as one job of an array; the last to end merges them",
                       .placeholder = "I/N"}},
          .sweep_scope = SweepScope::full,
          .run = execute_run};
}

}  // namespace driversweep::cli
