add_layer(core
  LIBRARIES PkgConfig::HIGHWAY PkgConfig::XXHASH
  SOURCES
    cohort.cpp
    cohort_names.cpp
    connectivity.cpp
    dataset.cpp
    gene_union.cpp
    method.cpp
    network.cpp
    network_selection.cpp
    parameter.cpp
    random.cpp
    table.cpp
    table_source.cpp
    version.cpp
)

# Below -O3, the hash behind the random streams is neither unrolled nor vectorized, and takes five times as long.
set_source_files_properties(random.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_compile_definitions(driversweep_core PRIVATE DRIVERSWEEP_VERSION="${PROJECT_VERSION}")
