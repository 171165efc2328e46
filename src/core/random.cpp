#include "core/random.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/random.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::HWY_NAMESPACE {
namespace {

/// The n-th 64-bit word of a stream is the hash of (key, index, n). With XXH64 fully inlined, the compiler hoists the
/// work on `key` and `index` out of the loop and vectorizes the remainder.
[[gnu::flatten]] void hash_words(std::array<std::uint64_t, 2> key, std::uint64_t index, std::uint64_t first_counter,
                                 std::array<std::uint32_t, 64>& output) {
  for (std::size_t offset = 0; offset < output.size() / 2; ++offset) {
    const std::array<std::uint64_t, 3> hash_input{key[0], index, first_counter + offset};
    const std::uint64_t hash = XXH64(hash_input.data(), sizeof hash_input, key[1]);
    output[2 * offset] = static_cast<std::uint32_t>(hash);
    output[2 * offset + 1] = static_cast<std::uint32_t>(hash >> 32U);
  }
}

}  // namespace
}  // namespace driversweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep {

HWY_EXPORT(hash_words);

RandomStream::RandomStream(std::uint64_t seed, std::string_view purpose, std::uint64_t index)
    : key_{seed, XXH64(purpose.data(), purpose.size(), 0)}, index_{index} {}

void RandomStream::refill_block() {
  HWY_DYNAMIC_DISPATCH(hash_words)(key_, index_, counter_, block_);
  counter_ += block_.size() / 2;
  consumed_count_ = 0;
}

}  // namespace driversweep
#endif
