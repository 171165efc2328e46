add_layer(numerics
  LAYERS core
  HEADER_LIBRARIES Eigen3::Eigen boost_headers
  SOURCES
    multiply.cpp
    principal_components.cpp
)
