target_sources(driversweep_methods PRIVATE
  comdp.cpp
  pair_search.cpp
)
