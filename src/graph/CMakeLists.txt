add_layer(graph
  LAYERS diffusion
  SOURCES
    components.cpp
    cuts.cpp
    heavy_arcs.cpp
    hierarchy.cpp
    split.cpp
    thresholds.cpp
)
