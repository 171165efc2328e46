# Each file is a program that times one part of the library. The Python benchmarks run them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_custom_target(benchmarks)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE driversweep_cli)
  add_dependencies(benchmarks bench_${name})
endforeach()
