#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>
#include <utility>

#include "driversweep/core/ids.hpp"

// Binary serialization for messages and shards. The format is specific to the program version.
namespace driversweep::store {

/// Serializes `ids` as one binary block; by default cereal serializes enumerations element by element.
template <class Id>
  requires std::is_enum_v<Id>
void save(cereal::BinaryOutputArchive& archive, const std::vector<Id>& ids) {
  archive(cereal::make_size_tag(cereal::size_type{ids.size()}),
          cereal::binary_data(ids.data(), ids.size() * sizeof(Id)));
}

template <class Id>
  requires std::is_enum_v<Id>
void load(cereal::BinaryInputArchive& archive, std::vector<Id>& ids) {
  cereal::size_type size = 0;
  archive(cereal::make_size_tag(size));
  ids.resize(size);
  archive(cereal::binary_data(ids.data(), ids.size() * sizeof(Id)));
}

[[nodiscard]] std::string to_bytes(const auto&... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(values...);
  return std::move(stream).str();
}

void from_bytes(std::string bytes, auto&... values) {
  std::istringstream stream{std::move(bytes)};
  cereal::BinaryInputArchive{stream}(values...);
}

}  // namespace driversweep::store
