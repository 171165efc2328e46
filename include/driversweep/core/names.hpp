#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "driversweep/core/ids.hpp"
#include "driversweep/core/sorted.hpp"

namespace driversweep {

/// Distinct names in bytewise order. The id of a name is its index in that order.
template <class Id>
class Names {
 public:
  Names() = default;
  explicit Names(std::vector<std::string> names) : names_{std::move(names)} { sort_unique(names_); }

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::string& operator[](Id id) const { return names_[to_index(id)]; }
  [[nodiscard]] std::span<const std::string> get_all() const { return names_; }

  [[nodiscard]] std::optional<Id> find(std::string_view name) const {
    const auto iterator = std::lower_bound(names_.begin(), names_.end(), name);
    if (iterator == names_.end() || *iterator != name) return std::nullopt;
    return static_cast<Id>(iterator - names_.begin());
  }

  /// The names of `ids`, separated by spaces.
  [[nodiscard]] std::string join_names(std::span<const Id> ids) const {
    std::string text;
    for (const Id id : ids) text.append(text.empty() ? "" : " ").append((*this)[id]);
    return text;
  }

  void serialize(auto& archive) { archive(names_); }

 private:
  std::vector<std::string> names_;
};

using GeneNames = Names<GeneId>;
using SampleNames = Names<SampleId>;

}  // namespace driversweep
