add_layer(cli
  LAYERS report sweep
  HEADER_LIBRARIES CLI11::CLI11
  SOURCES
    checked_sweep.cpp
    command.cpp
    commands.cpp
    evaluate.cpp
    export.cpp
    input_flags.cpp
    inspect.cpp
    interactions.cpp
    manual.cpp
    method_flags.cpp
    parse.cpp
    plan.cpp
    program.cpp
    plot.cpp
    report.cpp
    report_source.cpp
    run.cpp
    simulate.cpp
    status.cpp
    submit.cpp
    sweep_flags.cpp
)

add_executable(driversweep_program main.cpp)
set_target_properties(driversweep_program PROPERTIES OUTPUT_NAME driversweep RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(driversweep_program PRIVATE driversweep_cli)
