#include "io/text/line_reader.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "driversweep/core/error.hpp"
#include "io/text/limits.hpp"
#include "io/text/read_text.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

constexpr std::size_t read_block_bytes = std::size_t{64} << 10;

/// The lower-case prefix of an unsupported file format, and its error message.
struct Signature {
  std::string_view prefix;
  std::string_view error_message;
};

constexpr std::string_view web_page_message = "is a web page (HTML or XML), not data; download the raw file";
constexpr std::string_view json_message = "is JSON, not a table; export it as text with tabs or commas";
constexpr std::string_view compression_message = "uses compression other than one layer of gzip; decompress it";
constexpr auto signatures = std::to_array<Signature>({
    {"<!", web_page_message},
    {"<body", web_page_message},
    {"<meta", web_page_message},
    {"<script", web_page_message},
    {"<title", web_page_message},
    {"<html", web_page_message},
    {"<head", web_page_message},
    {"<?xml", web_page_message},
    {"version https://git-lfs", "is a Git LFS pointer, not data; fetch the file itself with `git lfs pull`"},
    {"404: not found", "is a web server's error message, not data; check the address and download it again"},
    {"{\"", json_message},
    {"{\n", json_message},
    {"pk\x03\x04", "is a zip archive, or a workbook that is not an .xlsx file; unpack it, or save the sheet as CSV"},
    {"\xD0\xCF\x11\xE0", "is an Excel 97 workbook; save it as .xlsx or CSV"},
    {"bzh91ay", compression_message},
    {"\xFD\x37zxz", compression_message},
    {"\x28\xB5\x2F\xFD", compression_message},
    {"\x1F\x8B", compression_message},
    {"\x89hdf", "is an HDF5 file, not a table of text; give the table"},
    {"%pdf-", "is a PDF document, not a table of text; give the table"},
    {"{\\rtf", "is rich text (RTF); save it as plain text"},
    {"[{\"", json_message},
    {"<graphml", "is a GraphML network, not a table; give it as a network"},
    {"bcf\x02", "is a binary VCF (BCF); convert it with `bcftools view -Oz -o NAME.vcf.gz NAME.bcf`"},
    {"##fileformat=vcf", "is a VCF, not a table; give it as cohort.mutations"},
});

}  // namespace

void LineReader::reject_unsupported_formats() {
  const std::string& path = get_path();
  const std::string_view text = peek_bytes(512).substr(0, 512);
  constexpr std::size_t tar_magic_offset = 257;
  const std::string prefix = to_lower_case(trim_whitespace(text).substr(0, 32));
  for (const Signature& signature : signatures)
    if (prefix.starts_with(signature.prefix)) throw InputError{path, 1, std::string{signature.error_message}};
  if (text.size() > tar_magic_offset && text.substr(tar_magic_offset).starts_with("ustar") &&
      text.find('\0') != std::string_view::npos)
    throw InputError{path, 0, "is a tar archive; unpack it with `tar xf` and specify the extracted directory or file"};
}

void LineReader::replace_text(std::string_view text) {
  buffer_.assign_range(text);
  begin_ = 0;
  end_ = text.size();
  is_converted_ = true;
}

LineReader::LineReader(ByteSource source) : source_{std::move(source)} {
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (peek_bytes(byte_order_mark.size()).starts_with(byte_order_mark)) skip_bytes(byte_order_mark.size());
}

std::size_t LineReader::normalize_line_endings(std::span<char> text) {
  if (!is_after_carriage_return_ && std::memchr(text.data(), '\r', text.size()) == nullptr) return text.size();
  std::size_t output_size = 0;
  bool is_after_carriage_return = is_after_carriage_return_;
  for (const char c : text) {
    text[output_size] = c == '\r' ? '\n' : c;
    output_size += is_after_carriage_return && c == '\n' ? 0 : 1;
    is_after_carriage_return = c == '\r';
  }
  is_after_carriage_return_ = is_after_carriage_return;
  return output_size;
}

std::size_t LineReader::decode_utf16(std::size_t byte_count) {
  undecoded_bytes_.append(buffer_.data() + end_, byte_count);
  std::size_t input_size = undecoded_bytes_.size();
  std::size_t capacity = 2 * input_size;
  buffer_.resize(end_ + capacity);
  char* input = undecoded_bytes_.data();
  char* output = buffer_.data() + end_;
  // Fails only by skipping an unpaired surrogate, or at an incomplete character, which the next block completes.
  (void)iconv(utf16_converter_.get(), &input, &input_size, &output, &capacity);
  undecoded_bytes_.erase(0, undecoded_bytes_.size() - input_size);
  return buffer_.size() - end_ - capacity;
}

bool LineReader::refill_buffer() {
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  if (buffer_.size() < end_ + read_block_bytes) buffer_.resize(end_ + read_block_bytes);
  const std::size_t byte_count = source_.read({buffer_.data() + end_, read_block_bytes});
  const std::string_view bytes{buffer_.data() + end_, byte_count};
  if (!std::exchange(has_started_, true) && (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))) {
    iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-16");
    if (std::bit_cast<std::intptr_t>(converter) == -1)
      throw InputError{get_path(), 0, "iconv cannot convert UTF-16; save the file as UTF-8"};
    utf16_converter_.reset(converter);
  }
  const std::size_t text_size = utf16_converter_ ? decode_utf16(byte_count) : byte_count;
  end_ += normalize_line_endings({buffer_.data() + end_, text_size});
  return byte_count > 0;
}

std::string_view LineReader::peek_line(std::size_t offset, std::size_t line_number) {
  for (std::size_t search_offset = offset;;) {
    const std::string_view text = peek_bytes(search_offset + 1);
    const std::size_t end = text.size() <= search_offset ? text.size() : text.find('\n', search_offset);
    if (end != std::string_view::npos) return text.substr(0, end).substr(std::min(offset, end));
    search_offset = text.size();
    if (search_offset - offset > limits::max_line_bytes)
      throw InputError{get_path(), line_number,
                       "the line exceeds the limit of " + format_with_commas(limits::max_line_bytes) +
                           " bytes; check that the file is a table with one row per line"};
  }
}

std::optional<std::string> read_text(const std::string& path, std::size_t max_bytes) {
  LineReader file{path};
  file.reject_unsupported_formats();
  const std::string_view text = file.peek_bytes(max_bytes + 1);
  return text.size() > max_bytes ? std::nullopt : std::optional<std::string>{text};
}

}  // namespace driversweep::io
