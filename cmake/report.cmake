# Bundles the report's page with its libraries, and embeds it in the library.
if(NOT DRIVERSWEEP_REPORT)
  return()
endif()

find_program(NODE_PROGRAM NAMES node nodejs)
find_program(NPM_PROGRAM npm)
execute_process(COMMAND ${NODE_PROGRAM} --print process.versions.node OUTPUT_VARIABLE node_version)
if(NOT NPM_PROGRAM OR NOT node_version VERSION_GREATER_EQUAL 26)
  message(FATAL_ERROR "The report needs Node.js 26 or later and npm; install them, or pass -DDRIVERSWEEP_REPORT=OFF")
endif()

set(page_source ${PROJECT_SOURCE_DIR}/src/report/page)
set(page_build ${PROJECT_BINARY_DIR}/report)

# The copies change only when the content does, so a checkout does not install the packages again.
foreach(file package.json package-lock.json .npmrc)
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${page_build}/${file} COPYONLY)
endforeach()
add_custom_command(
  OUTPUT ${page_build}/packages.stamp
  COMMAND ${NPM_PROGRAM} ci --omit=dev --prefer-offline --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch packages.stamp
  DEPENDS ${page_build}/package.json ${page_build}/package-lock.json
  WORKING_DIRECTORY ${page_build}
  COMMENT "Installing the report's libraries"
  VERBATIM)

# Node looks for packages upwards from a file, so the page is bundled from a copy beside them.
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS ${page_source}/*)
add_custom_command(
  OUTPUT ${page_build}/page.html
  COMMAND ${CMAKE_COMMAND} -E rm -rf page
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${page_source} page
  COMMAND ${NODE_PROGRAM} page/bundle.js page.html
  DEPENDS ${page_files} ${page_build}/packages.stamp
  WORKING_DIRECTORY ${page_build}
  COMMENT "Bundling the report's page"
  VERBATIM)

target_sources(driversweep_report PRIVATE ${page_build}/page.html)
set_source_files_properties(page_template.cpp PROPERTIES
  COMPILE_DEFINITIONS "DRIVERSWEEP_PAGE=\"${page_build}/page.html\""
  OBJECT_DEPENDS ${page_build}/page.html)
