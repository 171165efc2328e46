#include "report/page_data.hpp"

#include <isa-l/igzip_lib.h>
#include <openssl/evp.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "report/json.hpp"

namespace driversweep::report {
namespace {

/// Bytes reserved for the limit notes, which are written last.
constexpr std::size_t reserved_note_bytes = 4096;

std::vector<std::uint8_t> compress_gzip(std::string text) {
  std::vector<std::uint8_t> level_buffer(ISAL_DEF_LVL3_DEFAULT);
  std::vector<std::uint8_t> compressed(text.size() + text.size() / 1024 + 1024);  // Enough for stored blocks.
  isal_zstream stream{};
  isal_deflate_stateless_init(&stream);
  stream.level = 3;
  stream.level_buf = level_buffer.data();
  stream.level_buf_size = static_cast<std::uint32_t>(level_buffer.size());
  stream.gzip_flag = IGZIP_GZIP;
  stream.end_of_stream = 1;
  stream.next_in = reinterpret_cast<std::uint8_t*>(text.data());
  stream.avail_in = static_cast<std::uint32_t>(text.size());
  stream.next_out = compressed.data();
  stream.avail_out = static_cast<std::uint32_t>(compressed.size());
  if (isal_deflate_stateless(&stream) != COMP_OK) throw std::runtime_error{"the report's data could not be compressed"};
  compressed.resize(stream.total_out);
  return compressed;
}

std::string encode_base64(const std::vector<std::uint8_t>& bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(), static_cast<int>(bytes.size()));
  return text;
}

}  // namespace

PageData::PageData(const Tables& overview, std::size_t max_bytes, const PrivacyFilter& filter)
    : filter_{filter},
      overview_{filter.filter_tables(overview)},
      free_bytes_{max_bytes - std::min(max_bytes, to_json(overview_, fine_digit_count).size() + reserved_note_bytes)} {}

bool PageData::add_pack(const std::string& name, const Tables& tables, int digit_count) {
  const auto compute_pack_size = [&](const std::string& content) {
    return name.size() + content.size() + sizeof R"("","",)";
  };
  std::string content = encode_base64(compress_gzip(to_json(filter_.filter_tables(tables), digit_count)));
  const auto existing_pack = packs_.find(name);
  const std::size_t capacity =
      free_bytes_ + (existing_pack == packs_.end() ? 0 : compute_pack_size(existing_pack->second));
  if (compute_pack_size(content) > capacity) return false;
  free_bytes_ = capacity - compute_pack_size(content);
  packs_[name] = std::move(content);
  return true;
}

void PageData::add_limit_note(const std::string& message, bool is_severe) {
  overview_["limits"].add_row({{"limit", message}, {"severe", std::int64_t{is_severe}}});
}

std::string PageData::to_json_text() && {
  for (auto& [name, content] : packs_) overview_["packs"].add_row({{"name", name}, {"content", std::move(content)}});
  return to_json(overview_, fine_digit_count);
}

}  // namespace driversweep::report
