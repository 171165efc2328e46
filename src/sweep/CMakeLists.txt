add_layer(sweep
  LAYERS methods analysis store
  LIBRARIES Threads::Threads
  HEADER_LIBRARIES toml_headers
  SOURCES
    config/entry.cpp
    config/entry_toml.cpp
    config/grid.cpp
    config/grid_values.cpp
    config/sweep_file.cpp
    config/sweep_text.cpp
    execution/channel.cpp
    execution/dispatcher.cpp
    execution/executor.cpp
    execution/messages.cpp
    execution/progress.cpp
    execution/ranks.cpp
    execution/recorder.cpp
    execution/run_sweep.cpp
    execution/signals.cpp
    execution/supervisor.cpp
    execution/worker.cpp
    exported_tables.cpp
    open_results.cpp
    planning/duration.cpp
    planning/notes.cpp
    planning/pending_tasks.cpp
    planning/plan.cpp
    planning/remaining_time.cpp
    planning/result_size.cpp
    planning/sweep_points.cpp
    planning/sweep_status.cpp
    planning/task_profiler.cpp
    planning/tasks.cpp
    slurm/batch_script.cpp
    slurm/job_environment.cpp
    slurm/slurm_options.cpp
)

# Embeds the batch script's template, so that `submit` works wherever the program is copied.
set(slurm_template_file ${PROJECT_SOURCE_DIR}/slurm/template.sbatch)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${slurm_template_file})
file(READ ${slurm_template_file} slurm_template)
file(CONFIGURE OUTPUT generated/slurm_template.inc CONTENT "R\"sbatch(@slurm_template@)sbatch\"\n" @ONLY)
target_include_directories(driversweep_sweep PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
