#include "io/text/byte_source.hpp"

#include <isa-l/igzip_lib.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <format>
#include <ranges>

#include "driversweep/core/error.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;

void check_openssl(int status) {
  if (status != 1) throw std::runtime_error{"OpenSSL cannot compute a SHA-256"};
}

ByteStream open_sheet(const std::string& path, const SheetSelector& select_sheet) {
  constexpr std::size_t max_listed_count = 20;
  const std::vector<Sheet> sheets = list_sheets(path);
  if (sheets.size() <= 1) return sheets.empty() ? ByteStream{} : sheets.front().open();
  if (const auto index = select_sheet ? select_sheet(sheets) : std::nullopt) return sheets[*index].open();
  std::string names;
  for (const Sheet& sheet : sheets | std::views::take(max_listed_count))
    names += std::format("{}\"{}\"", names.empty() ? "" : ", ", sanitize_text(sheet.name));
  throw InputError{path, 0,
                   std::format("the workbook has several sheets ({}), and not exactly one is recognised as this input; "
                               "hide or delete the others, or save the one to read as CSV",
                               names)};
}

}  // namespace

void ByteSource::Deleter::operator()(std::FILE* file) const noexcept { (void)std::fclose(file); }
void ByteSource::Deleter::operator()(evp_md_ctx_st* digest) const noexcept { EVP_MD_CTX_free(digest); }
void ByteSource::Deleter::operator()(inflate_state* state) const noexcept { delete state; }

ByteSource::ByteSource(std::string path, const SheetSelector& select_sheet)
    : path_{std::move(path)}, digest_{EVP_MD_CTX_new()}, buffer_(chunk_bytes) {
  file_.reset(std::fopen(path_.c_str(), "rb"));
  if (!file_) throw InputError{path_, 0, std::format("cannot be opened: {}; check the path", std::strerror(errno))};
  check_openssl(EVP_DigestInit_ex(digest_.get(), EVP_sha256(), nullptr));
  refill_buffer();
  const std::string_view bytes{reinterpret_cast<const char*>(unread_.data()), unread_.size()};
  if (std::error_code error; bytes.starts_with("PK\x03\x04") && std::filesystem::is_regular_file(path_, error))
    workbook_ = open_sheet(path_, select_sheet);
  if (!is_at_gzip_member()) return;
  gzip_.reset(new inflate_state{});
  isal_inflate_init(gzip_.get());
  gzip_->crc_flag = ISAL_GZIP;
}

std::size_t ByteSource::read_file(std::span<std::byte> out) {
  const std::size_t read_count = std::fread(out.data(), 1, out.size(), file_.get());
  if (std::ferror(file_.get()) != 0)
    throw InputError{path_, 0, std::format("cannot be read: {}; check the path", std::strerror(errno))};
  check_openssl(EVP_DigestUpdate(digest_.get(), out.data(), read_count));
  return read_count;
}

bool ByteSource::refill_buffer() {
  const std::size_t unread_count = unread_.size();
  if (unread_count > 0) std::memmove(buffer_.data(), unread_.data(), unread_count);
  const std::size_t read_count = read_file(std::as_writable_bytes(std::span{buffer_}.subspan(unread_count)));
  unread_ = {buffer_.data(), unread_count + read_count};
  return read_count > 0;
}

bool ByteSource::is_at_gzip_member() const { return unread_.size() >= 2 && unread_[0] == 0x1F && unread_[1] == 0x8B; }

/// bgzip and `cat a.gz b.gz` write multiple gzip members.
bool ByteSource::start_next_member() {
  // isal_inflate requires a member's header in one contiguous buffer.
  if (unread_.size() < chunk_bytes / 4) refill_buffer();
  if (std::ranges::all_of(unread_, [](std::uint8_t byte) { return byte == 0; })) return false;
  if (!is_at_gzip_member())
    throw InputError{path_, 0, "the gzip data is followed by trailing bytes; compress the file again"};
  isal_inflate_reset(gzip_.get());
  return true;
}

std::size_t ByteSource::inflate_chunk(std::span<char> out) {
  inflate_state& state = *gzip_;
  state.next_out = reinterpret_cast<std::uint8_t*>(out.data());
  state.avail_out = static_cast<std::uint32_t>(out.size());
  while (state.avail_out == out.size()) {
    if (state.block_state == ISAL_BLOCK_FINISH && !start_next_member()) break;
    const bool is_input_exhausted = unread_.empty() && !refill_buffer();
    state.next_in = unread_.data();
    state.avail_in = static_cast<std::uint32_t>(unread_.size());
    if (isal_inflate(&state) != ISAL_DECOMP_OK)
      throw InputError{path_, 0, "the gzip data is damaged; download or copy the file again"};
    unread_ = unread_.last(state.avail_in);
    if (is_input_exhausted && state.avail_out == out.size() && state.block_state != ISAL_BLOCK_FINISH)
      throw InputError{path_, 0, "the gzip data is truncated; download or copy the file again"};
  }
  return out.size() - state.avail_out;
}

std::size_t ByteSource::read(std::span<char> out) {
  if (gzip_) return inflate_chunk(out);
  if (workbook_) return workbook_(out);
  if (unread_.empty()) return read_file(std::as_writable_bytes(out));
  const std::size_t count = std::min(out.size(), unread_.size());
  std::memcpy(out.data(), unread_.data(), count);
  unread_ = unread_.subspan(count);
  return count;
}

std::string ByteSource::finalize_sha256() {
  do unread_ = {};
  while (refill_buffer());
  std::array<unsigned char, 32> bytes{};
  check_openssl(EVP_DigestFinal_ex(digest_.get(), bytes.data(), nullptr));
  std::string text;
  for (const unsigned char byte : bytes) text += std::format("{:02x}", byte);
  return text;
}

}  // namespace driversweep::io
