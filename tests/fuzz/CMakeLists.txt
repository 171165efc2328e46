file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)

# Without Clang's libFuzzer the targets are only compiled, so that they track the library's interface.
if(NOT DRIVERSWEEP_FUZZ)
  add_library(fuzz_targets OBJECT ${fuzz_sources})
  set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD OFF)
  target_compile_options(fuzz_targets PRIVATE -O0)
  target_link_libraries(fuzz_targets PRIVATE test_support)
  return()
endif()

foreach(source IN LISTS fuzz_sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE driversweep_io)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

# This target has a stub registry, and so needs neither the methods nor the rest of the sweep layer.
file(GLOB config_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/sweep/config/*.cpp)
target_sources(fuzz_sweep_files PRIVATE ${config_sources})
target_link_libraries(fuzz_sweep_files PRIVATE toml_headers)
