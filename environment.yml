# The full stack, which scripts/configure installs where it can neither find the libraries nor install them.
name: driversweep
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To build
  - binutils
  - gcc>=16
  - gxx>=16
  - cmake>=4.4
  - ninja
  - pkg-config
  - nodejs>=26
  - openmpi
  - petsc=*=real*
  - hdf5=*=mpi_openmpi*
  - eigen
  - catch2
  - cereal
  - cli11
  - expat
  - fast_float
  - isa-l
  - libarchive
  - libboost-headers
  - libhwy
  - nlohmann_json
  - openssl
  - tomlplusplus
  - xxhash
  # To write plots as PDF and PNG
  - librsvg
  # To build the Python package, and to run data/fetch and the tests
  - python
  - pip
  - pybind11>=3.1
  - scikit-build-core>=1.1
  - h5py
  - ipykernel
  - mypy
  - pandas
  - pandas-stubs
  - pytest
  - scipy
