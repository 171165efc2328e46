# What `cmake --install` and CPack deliver.

include(CMakePackageConfigHelpers)

# Libraries from a module or a conda environment are found again without LD_LIBRARY_PATH. The build tree uses the
# same RUNPATH, since CMake would otherwise pad it with an empty entry, which means the working directory.
set_target_properties(driversweep_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS driversweep_program)
install(TARGETS driversweep EXPORT driversweep-targets)
install(DIRECTORY include/driversweep TYPE INCLUDE)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/driversweep)
write_basic_package_version_file(driversweep-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT driversweep-targets NAMESPACE driversweep:: DESTINATION ${package_dir})
install(FILES cmake/driversweep-config.cmake cmake/libraries.cmake ${PROJECT_BINARY_DIR}/driversweep-config-version.cmake
        DESTINATION ${package_dir})

# The program writes its own man page and completion, from the declarations that --help uses.
add_custom_command(
  OUTPUT driversweep.1 driversweep.bash
  COMMAND driversweep_program manual man > driversweep.1
  COMMAND driversweep_program manual bash > driversweep.bash
  DEPENDS driversweep_program)
add_custom_target(manual ALL DEPENDS driversweep.1 driversweep.bash)
install(FILES ${PROJECT_BINARY_DIR}/driversweep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/driversweep.bash RENAME driversweep
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(share_dir ${CMAKE_INSTALL_DATADIR}/driversweep)
install(DIRECTORY sweeps slurm examples DESTINATION ${share_dir} PATTERN template.sbatch EXCLUDE)
install(PROGRAMS data/fetch DESTINATION ${share_dir}/data)
install(FILES data/sources.tsv DESTINATION ${share_dir}/data)
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The driversweep authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
# `plot` runs node, and rsvg-convert for PDF and PNG.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "nodejs, librsvg2-bin")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, slurm-client")
include(CPack)
