#include "cli/program.hpp"

int main(int argc, char** argv) { return driversweep::cli::run_program(argc, argv); }
