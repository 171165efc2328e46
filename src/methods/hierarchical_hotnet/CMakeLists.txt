target_sources(driversweep_methods PRIVATE
  arc_filter.cpp
  cluster_growth.cpp
  column_solver.cpp
  hierarchical_hotnet.cpp
  hotnet_beta.cpp
  shared_diffusion.cpp
)
