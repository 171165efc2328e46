# Each directory of src/ is one position-independent static library, which links only earlier layers.

# With CMAKE_UNITY_BUILD, a layer compiles as one unit, and so instantiates the standard templates once.
function(configure_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    # Highway includes a kernel's file again for each instruction set, so that file is its own unit.
    file(STRINGS ${source} is_kernel REGEX "foreach_target")
    if(is_kernel)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# Defines the target driversweep_<name>. LIBRARIES are compiled third-party libraries; HEADER_LIBRARIES are not needed
# by the installed package.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;LAYERS;LIBRARIES;HEADER_LIBRARIES")
  set(target driversweep_${name})
  add_library(${target} STATIC ${layer_SOURCES})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${name})
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
    $<INSTALL_INTERFACE:include>)
  # Without implicit fused multiply-add, sums agree between processors.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-semantic-interposition)
  list(TRANSFORM layer_LAYERS PREPEND driversweep_)
  list(TRANSFORM layer_HEADER_LIBRARIES REPLACE "(.+)" "$<BUILD_INTERFACE:\\1>")
  target_link_libraries(${target} PUBLIC ${layer_LAYERS} ${layer_LIBRARIES} ${layer_HEADER_LIBRARIES})
  # Deferred, because subdirectories add sources after this call.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL configure_unity_build ${target})")
  install(TARGETS ${target} EXPORT driversweep-targets)
endfunction()
