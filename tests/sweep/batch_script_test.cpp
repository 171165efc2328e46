#include "sweep/slurm/batch_script.hpp"

#include "driversweep/core/error.hpp"
#include "support/catch.hpp"
#include "sweep/slurm/job_environment.hpp"

namespace driversweep::sweep {
namespace {

SlurmOptions make_slurm_options(const std::vector<std::string>& arguments, double core_hours,
                                std::uint32_t partition_count = 1) {
  BatchJob job{"/bin/driversweep", "/out/r.h5", "seed = 1\n", partition_count};
  add_sbatch_arguments(job.options, arguments);
  Plan plan;
  plan.task_count = 10'000;
  plan.core_seconds = core_hours * 3600;
  plan.megabytes_per_rank = 1000;
  add_default_options(job, [&] { return plan; });
  return job.options;
}

TEST_CASE("a job is sized from the plan") {
  const SlurmOptions options = make_slurm_options({}, 10);
  CHECK(options.at("ntasks") == "10");
  CHECK(options.at("time") == "2:10:00");
  CHECK(options.at("mem-per-cpu") == "2000M");
  CHECK(make_slurm_options({}, 1e4).at("ntasks") == "64");
  CHECK(make_slurm_options({}, 1e4).at("time") == "4:00:00");
  CHECK(make_slurm_options({"-n", "40"}, 10).at("time") == "0:40:00");
  CHECK(make_slurm_options({"-N2", "--ntasks-per-node=20"}, 10).at("time") == "0:40:00");
  CHECK(make_slurm_options({"--nodes", "3"}, 0.1).at("ntasks") == "3");
  CHECK(make_slurm_options({}, 10, 40).at("ntasks") == "1");
  CHECK(make_slurm_options({}, 10, 40).at("time") == "0:40:00");
}

TEST_CASE("user-specified options take precedence and require no plan") {
  BatchJob job{"/bin/driversweep", "/out/r.h5", "", 1, {{"mem-per-cpu", "1G"}, {"time", "5"}, {"partition", "long"}}};
  add_sbatch_arguments(job.options, {{"--mem=2G", "-t", "30", "-n4", "--no-requeue", "-p", "short", "-S", "1"}});
  add_default_options(job, []() -> Plan { throw std::logic_error{"the plan is not needed"}; });
  CHECK(job.options.at("time") == "30");
  CHECK_FALSE(job.options.contains("mem-per-cpu"));
  CHECK_FALSE(job.options.contains("requeue"));
  CHECK(job.options.at("partition") == "short");
  CHECK(render_batch_script(job).find("\n#SBATCH -S 1\n") != std::string::npos);
}

TEST_CASE("the signal lead time is at most a quarter of the time limit") {
  const std::pair<const char*, const char*> cases[] = {{"1", "15"},        {"4", "60"},         {"2:40", "40"},
                                                       {"0:04:00", "60"},  {"0-0:4", "60"},     {"1-0", "120"},
                                                       {"2:00:00", "120"}, {"UNLIMITED", "120"}};
  for (const auto& [time_limit, expected_seconds] : cases)
    CHECK(make_slurm_options({"--time", time_limit}, 1).at("signal") == std::string{"B:USR1@"} + expected_seconds);
}

TEST_CASE("defaults do not conflict with the user's options") {
  CHECK_FALSE(make_slurm_options({"--mem-per-gpu=1G"}, 1).contains("mem-per-cpu"));
  CHECK_FALSE(make_slurm_options({"--mem-per-gpu=1G", "--mem=2G"}, 1).contains("mem-per-gpu"));
  CHECK_FALSE(make_slurm_options({"--ntasks-per-gpu=2"}, 1).contains("ntasks"));
  CHECK(make_slurm_options({"--time-min=30"}, 0.01).at("time") == "0:30:00");
  CHECK(make_slurm_options({"--time-min=4"}, 10).at("time") == "2:10:00");
  CHECK(make_slurm_options({"--time-min=4"}, 10).at("signal") == "B:USR1@60");
}

TEST_CASE("a cluster of short options is split") {
  const SlurmOptions options = make_slurm_options({"-HQ", "-kn7", "-Op", "short"}, 1);
  for (const char* flag : {"hold", "quiet", "no-kill", "overcommit"}) CHECK(options.at(flag).empty());
  CHECK(options.at("ntasks") == "7");
  CHECK(options.at("partition") == "short");
  CHECK_THROWS_AS(make_slurm_options({"-H", "script.sh"}, 1), InputError);
}

TEST_CASE("a job inherits the user's settings but not the enclosing allocation") {
  const std::vector<std::string> settings{"PATH=/bin", "SLURM_CONF=/etc/x", "SLURM_MPI_TYPE=pmi2", "SBATCH_QOS=low"};
  std::vector<std::string> environment = settings;
  environment.insert(environment.end(), {"SLURM_MEM_PER_NODE=1024", "SLURM_CPU_BIND=cores", "PMIX_RANK=0"});
  CHECK(remove_allocation_variables(environment) == environment);
  environment.insert(environment.end(), {"SLURM_JOB_ID=7", "SLURM_MPI_TYPE=none"});
  CHECK(remove_allocation_variables(environment) == settings);
}

TEST_CASE("options that are incompatible with the job are rejected") {
  CHECK_THROWS_AS(make_slurm_options({"--array=1-4"}, 1), InputError);
  CHECK_THROWS_AS(make_slurm_options({"script.sh"}, 1), InputError);
  CHECK_THROWS_AS(render_batch_script({"/bin/driversweep", "/r.h5", "", 1, {{"comment", "a\nb"}}}), InputError);
}

}  // namespace
}  // namespace driversweep::sweep
