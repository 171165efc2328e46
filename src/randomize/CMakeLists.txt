add_layer(randomize
  LAYERS core
  HEADER_LIBRARIES boost_headers
  SOURCES
    block_matrix.cpp
    block_shuffles.cpp
    curveball.cpp
    datasets.cpp
    event_rows.cpp
    linkage.cpp
    measured_genes.cpp
    patients.cpp
    reconnect.cpp
    rewire.cpp
    shuffles.cpp
    simulate.cpp
    simulate_events.cpp
    strata.cpp
    stratified_permutation.cpp
)
