#pragma once

#include "cli/command.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::cli {

/// The sweep that `arguments` specify, and its loaded inputs. The constructor prints the audit and the notes to stderr.
/// If the sweep names no method, it runs the first default method that suits the flags, the output and the inputs.
struct CheckedSweep {
  sweep::Sweep sweep;
  Study study;

  explicit CheckedSweep(const Arguments& arguments);
};

}  // namespace driversweep::cli
