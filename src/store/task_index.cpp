#include "store/task_index.hpp"

#include <algorithm>

namespace driversweep::store {

bool PointList::operator<(const PointList& other) const {
  const auto [this_iterator, other_iterator] = std::ranges::mismatch(points, other.points);
  return other_iterator != other.points.end() &&
         (this_iterator == points.end() || this_iterator->values < other_iterator->values);
}

}  // namespace driversweep::store
