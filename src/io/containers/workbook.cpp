#include "io/containers/workbook.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <map>
#include <memory>
#include <ranges>
#include <vector>

#include "driversweep/core/error.hpp"
#include "io/containers/archive_reader.hpp"
#include "io/containers/xml_parser.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

// The size of a worksheet, from ECMA-376.
constexpr std::size_t max_sheet_row_count = 1'048'576;
constexpr std::size_t max_sheet_column_count = 16'384;

/// Parses the next chunk of the open member of `archive`; returns false after the last.
bool parse_next_chunk(ArchiveReader& archive, XmlParser& parser) {
  std::array<char, std::size_t{32} << 10> buffer{};
  const std::size_t byte_count = archive.read(buffer);
  parser.parse_chunk({buffer.data(), byte_count});
  return byte_count > 0;
}

/// Returns false if the archive `path` has no member `name`.
bool parse_member(const std::string& path, const std::string& name, XmlParser& parser) {
  ArchiveReader archive{path};
  if (!archive.open_member(name)) return false;
  while (parse_next_chunk(archive, parser)) {
  }
  return true;
}

/// Returns the value of the leading digits of `text`; 0 if there are none.
std::size_t parse_index(std::string_view text) {
  std::size_t index = 0;
  std::from_chars(text.data(), text.data() + text.size(), index);
  return index;
}

/// A 1-based cell reference. A coordinate that the text lacks is 0.
struct CellReference {
  std::size_t column = 0;
  std::size_t row = 0;
};

CellReference parse_cell_reference(std::string_view text) {
  CellReference reference;
  for (; !text.empty() && text.front() >= 'A' && text.front() <= 'Z' && reference.column <= max_sheet_column_count;
       text.remove_prefix(1))
    reference.column = 26 * reference.column + static_cast<std::size_t>(text.front() - 'A' + 1);
  reference.row = parse_index(text);
  return reference;
}

/// Parses workbook.xml, for the visible sheets, and its relationships, for their members.
class SheetListParser final : public XmlParser {
 public:
  using XmlParser::XmlParser;

  std::vector<std::pair<std::string, std::string>> sheets;  ///< Pairs of a name and a relationship id.
  std::map<std::string, std::string> members;               ///< By relationship id.

 private:
  void start_element(std::string_view name, XmlAttributes attributes) override {
    constexpr std::size_t max_sheet_count = 1'000;
    const std::string_view target = attributes["Target"];
    if (name == "sheet" && !attributes["state"].ends_with("idden"))
      sheets.emplace_back(attributes["name"], attributes["id"]);
    if (name == "Relationship" && attributes["Type"].ends_with("/worksheet"))
      members[std::string{attributes["Id"]}] =
          target.starts_with('/') ? std::string{target.substr(1)} : std::format("xl/{}", target);
    if (std::max(sheets.size(), members.size()) > max_sheet_count)
      reject_document(
          std::format("the workbook exceeds the limit of {} sheets; save the sheet as CSV", max_sheet_count));
  }
  void end_element(std::string_view, std::string_view) override {}
};

/// Collects the text runs of a string, without their phonetic annotations.
class RichTextParser : public XmlParser {
 public:
  using XmlParser::XmlParser;

 protected:
  void start_element(std::string_view name, XmlAttributes) override { is_phonetic_ = is_phonetic_ || name == "rPh"; }
  void end_element(std::string_view name, std::string_view text) override {
    if (name == "rPh") is_phonetic_ = false;
    if (name == "t" && !is_phonetic_) string_text += text;
  }

  std::string string_text;

 private:
  bool is_phonetic_ = false;
};

/// The workbook's string table, in one buffer.
class SharedStrings final : public RichTextParser {
 public:
  using RichTextParser::RichTextParser;

  [[nodiscard]] std::string_view get_string(std::size_t index) const {
    if (index >= offsets_.size() - 1)
      reject_document("a cell refers to a string that the workbook lacks; save it again");
    return std::string_view{string_text}.substr(offsets_[index], offsets_[index + 1] - offsets_[index]);
  }

 private:
  void end_element(std::string_view name, std::string_view text) override {
    RichTextParser::end_element(name, text);
    if (name == "si") offsets_.push_back(string_text.size());
  }

  std::vector<std::size_t> offsets_{0};
};

class SheetReader final : public RichTextParser {
 public:
  SheetReader(const std::string& path, const std::string& member, std::shared_ptr<const SharedStrings> strings)
      : RichTextParser{path}, archive_{path}, budget_{path}, strings_{std::move(strings)} {
    if (!archive_.open_member(member)) reject_document("the workbook lacks one of its sheets; save it again");
  }

  /// Parses as far as the first cell with a value.
  bool has_content() {
    while (width_ == 0 && !is_finished_) is_finished_ = !parse_next_chunk(archive_, *this);
    return width_ > 0;
  }

  std::size_t read(std::span<char> out) {
    while (output_offset_ == output_.size() && !is_finished_) {
      output_.clear();
      output_offset_ = 0;
      is_finished_ = !parse_next_chunk(archive_, *this);
    }
    const std::size_t byte_count = output_.copy(out.data(), out.size(), output_offset_);
    output_offset_ += byte_count;
    return byte_count;
  }

 private:
  void start_element(std::string_view name, XmlAttributes attributes) override {
    RichTextParser::start_element(name, attributes);
    if (name == "c") {
      const std::size_t column = parse_cell_reference(attributes["r"]).column;
      column_ = advance_coordinate(column_, column, max_sheet_column_count);
      cell_type_ = attributes["t"];
      string_text.clear();
    } else if (name == "row") {
      const std::size_t row = advance_coordinate(row_, parse_index(attributes["r"]), max_sheet_row_count);
      append_padding('\n', row - row_ - 1);
      row_ = row;
      column_ = written_column_ = 0;
    } else if (name == "mergeCell") {
      reject_merged_rows(attributes["ref"]);
    }
  }

  void end_element(std::string_view name, std::string_view text) override {
    RichTextParser::end_element(name, text);
    if (name == "v" && cell_type_ == "s") {
      string_text = strings_->get_string(parse_index(text));
    } else if (name == "v" && cell_type_ == "b") {
      string_text = text == "1" ? "TRUE" : "FALSE";
    } else if (name == "v") {
      string_text = text;
    } else if (name == "c" && !string_text.empty()) {
      pad_row(column_);
      std::ranges::replace_if(string_text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
      budget_.consume_bytes(string_text.size());
      output_ += string_text;
      width_ = std::max(width_, column_);
    } else if (name == "row") {
      if (written_column_ > 0) pad_row(width_);  // A workbook omits empty cells.
      append_padding('\n', 1);
    }
  }

  /// A `coordinate` of 0 is implicit, and follows `previous`.
  [[nodiscard]] std::size_t advance_coordinate(std::size_t previous, std::size_t coordinate,
                                               std::size_t maximum) const {
    if (coordinate == 0) coordinate = previous + 1;
    if (coordinate <= previous || coordinate > maximum)
      reject_document("the sheet's cells are out of order or range; save it again");
    return coordinate;
  }

  /// Only the first row of a merged range stores its value, so the others would lose their sample or gene.
  void reject_merged_rows(std::string_view range) const {
    constexpr std::size_t max_header_row = 5;
    const std::size_t last_row = parse_cell_reference(range.substr(range.find(':') + 1)).row;
    if (last_row > parse_cell_reference(range).row && last_row > max_header_row)
      reject_document(
          std::format("the cells {} are merged across rows; unmerge them, and fill every row", sanitize_text(range)));
  }

  void pad_row(std::size_t column) {
    const std::size_t current_column = std::max<std::size_t>(written_column_, 1);
    if (column > current_column) append_padding('\t', column - current_column);
    written_column_ = column;
  }

  void append_padding(char character, std::size_t count) {
    budget_.consume_bytes(count);
    output_.append(count, character);
  }

  ArchiveReader archive_;
  ExpansionBudget budget_;  ///< For the output, which shared strings and padding can make larger than the XML.
  std::shared_ptr<const SharedStrings> strings_;
  std::string output_;
  std::size_t output_offset_ = 0;
  std::string cell_type_;
  std::size_t row_ = 0;
  std::size_t column_ = 0;
  std::size_t written_column_ = 0;
  std::size_t width_ = 0;  ///< The last column with a value in any row so far.
  bool is_finished_ = false;
};

}  // namespace

std::vector<Sheet> list_sheets(const std::string& path) {
  SheetListParser workbook{path};
  if (!parse_member(path, "xl/workbook.xml", workbook)) return {};
  SheetListParser relationships{path};
  parse_member(path, "xl/_rels/workbook.xml.rels", relationships);
  const auto strings = std::make_shared<SharedStrings>(path);
  parse_member(path, "xl/sharedStrings.xml", *strings);

  std::vector<Sheet> sheets;
  for (const auto& [name, relationship_id] : workbook.sheets) {
    auto member = relationships.members.extract(relationship_id);
    // A chart sheet has no member.
    if (!member || !SheetReader{path, member.mapped(), strings}.has_content()) continue;
    sheets.push_back({name, [path, member_name = member.mapped(), strings]() -> ByteStream {
                        return [sheet = std::make_shared<SheetReader>(path, member_name, strings)](
                                   std::span<char> out) { return sheet->read(out); };
                      }});
  }
  if (sheets.empty()) throw InputError{path, 0, "the workbook is empty; export it again"};
  return sheets;
}

}  // namespace driversweep::io
