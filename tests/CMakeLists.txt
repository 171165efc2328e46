find_package(Catch2 REQUIRED)
# Test code is not the code under test, and compiles much faster unoptimized.
add_compile_options(-O0)

add_library(test_support STATIC support/main.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC driversweep_cli Catch2::Catch2)

# One program for each directory with tests: tests/methods/cdpminer becomes test_methods_cdpminer.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS test_sources)
  cmake_path(GET source PARENT_PATH directory)
  string(REPLACE / _ suite ${directory})
  if(NOT TARGET test_${suite})
    add_executable(test_${suite})
    target_link_libraries(test_${suite} PRIVATE test_support)
    set_target_properties(test_${suite} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    add_test(NAME ${suite} COMMAND test_${suite})
  endif()
  target_sources(test_${suite} PRIVATE ${source})
endforeach()

# The program with one more method, which tests/e2e/test_method_interface.py runs.
add_executable(toy_driversweep methods/toy_program.cpp)
target_link_libraries(toy_driversweep PRIVATE driversweep_cli)
