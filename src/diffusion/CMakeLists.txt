add_layer(diffusion
  LAYERS core
  LIBRARIES PkgConfig::PETSC MPI::MPI_CXX ${CMAKE_DL_LIBS}
  HEADER_LIBRARIES boost_headers
  SOURCES
    block.cpp
    block_kernels.cpp
    diffusion.cpp
    exact_solver.cpp
    instruction_sets.cpp
    petsc.cpp
    push.cpp
    reduced_system.cpp
    screen.cpp
    walk.cpp
)
