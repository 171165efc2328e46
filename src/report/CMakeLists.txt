add_layer(report
  LAYERS io analysis
  HEADER_LIBRARIES nlohmann_json::nlohmann_json
  SOURCES
    details.cpp
    gene_tables.cpp
    interaction_matrix.cpp
    json.cpp
    null_histograms.cpp
    page_data.cpp
    page_template.cpp
    plot.cpp
    points.cpp
    privacy_filter.cpp
    report.cpp
    study_tables.cpp
    sweep_tables.cpp
    weights.cpp
)

include(${PROJECT_SOURCE_DIR}/cmake/report.cmake)
