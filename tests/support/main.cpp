#define CATCH_CONFIG_RUNNER
#include <exception>
#include <iostream>

#include "support/catch.hpp"

int main(int argc, char** argv) {
  try {
    return Catch::Session{}.run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
