#pragma once

#include <span>
#include <string>

#include "driversweep/core/study.hpp"

namespace driversweep::io {

/// Formats `audit` as terminal lines, grouped by input. Warnings are marked with "!".
[[nodiscard]] std::string format_audit(std::span<const AuditEntry> audit);

}  // namespace driversweep::io
