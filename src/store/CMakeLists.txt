add_layer(store
  LAYERS io
  LIBRARIES PkgConfig::HDF5 MPI::MPI_CXX
  HEADER_LIBRARIES cereal::cereal
  SOURCES
    catalog.cpp
    coordinates.cpp
    dataset_reader.cpp
    dataset_writer.cpp
    files.cpp
    gene_map.cpp
    hdf5.cpp
    hdf5_tables.cpp
    integrity.cpp
    merged_file.cpp
    merger.cpp
    output_files.cpp
    results_file.cpp
    results_store.cpp
    run_description.cpp
    run_lock.cpp
    shard_directory.cpp
    study_tables.cpp
    table_writer.cpp
    task_index.cpp
)
