#include "io/text/table_reader.hpp"

#include <isa-l/igzip_lib.h>

#include <map>
#include <memory>
#include <random>

#include "core/random.hpp"
#include "io/inputs.hpp"
#include "io/study/name_rules.hpp"
#include "io/text/name_table.hpp"

using namespace driversweep;
using namespace driversweep::io;
using namespace driversweep::test;
using namespace std::string_literals;

namespace {

using Rows = std::vector<std::vector<std::string>>;

Rows parse_rows(std::string_view bytes) {
  ScratchFiles files;
  TableReader table{LineReader{files.write_file("table", bytes)}, SpaceHandling::separate};
  Rows rows;
  while (table.read_next_row()) rows.push_back(table.get_full_row().cells);
  return rows;
}

std::string compress_gzip(std::string text) {
  std::string compressed(2 * text.size() + 100, '\0');
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = IGZIP_GZIP;
  stream->next_in = reinterpret_cast<std::uint8_t*>(text.data());
  stream->avail_in = static_cast<std::uint32_t>(text.size());
  stream->next_out = reinterpret_cast<std::uint8_t*>(compressed.data());
  stream->avail_out = static_cast<std::uint32_t>(compressed.size());
  REQUIRE(isal_deflate_stateless(stream.get()) == COMP_OK);
  return compressed.substr(0, stream->total_out);
}

}  // namespace

TEST_CASE("a table parses identically for every separator, encoding and line ending") {
  const std::string text =
      GENERATE(as<std::string>{}, "a\tb\nc\td\n", "a,b\r\nc,d", "a;b\rc;d\r", " a   b\nc \t d \nc d\n\n",
               "\uFEFF\"a\",\"b\"\n\"c\", \"d\" \n", "# note\na\tb\t\n\n\t\t\n c\u00A0\td\n",
               "```\na,b\nc,d\nTotal,2\n```\n", "a b\t\nc d\nc d\n", "sep=;\na;b\nc;d\n", "% note\na b\n// note\nc d\n",
               "a\tb\nc\td\n\nSource: our lab, 2021\n", "\xFE\xFF\0a\0\t\0b\0\r\0\n\0c\0\t\0d"s);
  CAPTURE(text);
  Rows rows = parse_rows(text);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  CHECK(rows == Rows{{"a", "b"}, {"c", "d"}});
}

TEST_CASE("a quoted note may contain separators and line breaks, and unmatched quotes consume no row") {
  CHECK(parse_rows("a,b,c\n1,\"x, \"\"y\"\"\nz\",3\n") == Rows{{"a", "b", "c"}, {"1", "x, \"y\"\nz", "3"}});
  CHECK(parse_rows("a\tb\tc\n1\t\"weak\t3\n4\t5\"\t6\n") ==
        Rows{{"a", "b", "c"}, {"1", "\"weak", "3"}, {"4", "5\"", "6"}});
}

TEST_CASE("random tables round-trip across buffers and gzip members") {
  const unsigned seed = GENERATE(range(0U, 12U));
  CAPTURE(seed);
  std::mt19937 random{seed};
  const char separator = "\t,;"[seed % 3];
  const std::string line_end = std::array{"\n", "\r\n", "\r", "\r\n"}[seed % 4];
  Rows rows(3000);
  std::string text;
  for (auto& row : rows) {
    for (int column = 0; column < 8; ++column) {
      const bool is_quoted = random() % 40 == 0;
      const std::string token = "w" + std::to_string(random() >> (random() % 32));
      row.push_back(is_quoted ? token + separator + "\"x" : token);
      text +=
          (is_quoted ? '"' + token + separator + R"(""x")" : token) + (column < 7 ? std::string{separator} : line_end);
    }
  }
  std::string gzip_members;
  for (std::size_t offset = 0; offset < text.size(); offset += 1000 + seed)
    gzip_members += compress_gzip(text.substr(offset, 1000 + seed));
  for (const std::string& bytes : {text, compress_gzip(text), gzip_members}) CHECK((parse_rows(bytes) == rows));
}

TEST_CASE("the row index agrees with the cell parser up to the first line that needs it") {
  RandomStream random{1, "row index"};
  RowIndex index;
  for (int iteration = 0; iteration < 2000; ++iteration) {
    const char separator = " \t,"[iteration % 3];
    std::vector<std::string> lines(1 + random() % 6);
    for (std::string& line : lines)
      for (auto length = random() % 90; length > 0; --length)
        line += random() % 400 == 0 ? "\"\t"[random() % 2] : random() % 12 == 0 ? separator : 'x';
    const std::string text = lines | std::views::join_with('\n') | std::ranges::to<std::string>();
    CAPTURE(text);
    index.index_lines(text, separator);
    for (const std::string& line : lines) {
      const bool has_gap = line.contains('\t') || (' ' + line + ' ').contains("  ");
      REQUIRE(index.has_row() == !(line.contains('"') || (separator == ' ' && has_gap)));
      if (!index.has_row()) break;
      Cells indexed{separator};
      indexed.assign_row(index.get_text(), index.take_row());
      Cells parsed{separator};
      parsed.split(line);
      REQUIRE(indexed.size() == parsed.size());
      REQUIRE(to_head_row(indexed, 0).cells == to_head_row(parsed, 0).cells);
    }
    REQUIRE_FALSE(index.has_row());
  }
}

TEST_CASE("UTF-16 is read wherever a buffer or a gzip member ends") {
  std::string bytes = "\xFF\xFE";
  for (int row = 0; row < 10'000; ++row)
    for (const char16_t code_unit : std::u16string_view{u"\u010D\t\U0001F9EC\u4E0A\r\n"})
      bytes.append({static_cast<char>(code_unit & 0xFF), static_cast<char>(code_unit >> 8)});
  const Rows rows(10'000, {"\u010D", "\U0001F9EC\u4E0A"});
  CHECK((parse_rows(bytes) == rows));
  for (const std::size_t split_offset : {7U, 8U, 9U})
    CHECK(
        (parse_rows(compress_gzip(bytes.substr(0, split_offset)) + compress_gzip(bytes.substr(split_offset))) == rows));
}

TEST_CASE("truncated or corrupted gzip is rejected") {
  const std::string compressed = compress_gzip("S1\tTP53\nS2\tKRAS\n");
  for (std::size_t length = 2; length < compressed.size(); ++length)
    CHECK_THROWS_WITH(parse_rows(compressed.substr(0, length)), contains_text("truncated"));
  std::string corrupted = compressed;
  corrupted[corrupted.size() - 6] ^= 1;
  CHECK_THROWS_WITH(parse_rows(corrupted), contains_text("damaged"));
}

TEST_CASE("non-tabular input is rejected with its cause") {
  const auto [bytes, cause] =
      GENERATE(table<std::string, std::string>({{"", "empty"},
                                                {"\n# only this\n", "empty"},
                                                {"\n<!DOCTYPE html>\n", "web page"},
                                                {"version https://git-lfs.github.com", "Git LFS"},
                                                {"<!-- moved -->\n<p>a b</p>", "web page"},
                                                {"404: Not Found", "error message"},
                                                {"{\"nodes\": [1, 2]}", "JSON"},
                                                {"PK\x03\x04sheet", "workbook"},
                                                {"##fileformat=VCFv4.2\n", "give it as cohort.mutations"}}));
  CHECK_THROWS_WITH(parse_rows(bytes), contains_text(cause));
}

TEST_CASE("inputs that exceed the limits are rejected") {
  CHECK_THROWS_WITH(parse_rows(std::string(limits::max_line_bytes + 1, 'x')),
                    contains_text("table:1: the line exceeds"));
  CHECK_THROWS_WITH(parse_rows("a" + std::string(limits::max_column_count, '\t') + "b"),
                    contains_text("2,000,000 columns"));
  InputFixture inputs;
  std::string genes;
  for (std::size_t gene = 0; gene <= limits::max_name_count; ++gene)
    genes.append("G").append(std::to_string(gene)).append("\n");
  inputs.cohort.genes.path = inputs.write_file(genes);
  CHECK_THAT(inputs.get_error_message(),
             contains_text(":1000001: the inputs exceed the limit of 1,000,000 gene names"));
}

TEST_CASE("the digest is the SHA-256 of the stored bytes") {
  InputFixture inputs;
  inputs.cohort.genes.path = inputs.write_file("abc");
  const InputDigest digest = inputs.load_inputs().digests.at(0);
  CHECK(digest.key == "cohort.genes");
  CHECK(digest.sha256 == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("a decimal comma is read unless it may mark thousands") {
  CHECK(parse_number("0,125") == 0.125);
  CHECK(parse_number("\u22121.5") == -1.5);
  CHECK(parse_number("+12,5") == 12.5);
  CHECK(parse_number("1,250", true) == 1.25);
  for (const char* text : {"1,250", "1.250,5", "1 250", "12 kb", ""}) CHECK(std::isnan(parse_number(text)));
}

TEST_CASE("names are normalized") {
  const std::map<std::string, std::string> genes{{"tp53|7157", "TP53"},
                                                 {"2-Sep", "SEPT2"},
                                                 {"Sep-02", "SEPT2"},
                                                 {"15-Sep", "SEP15"},
                                                 {"7-Mar-21", "MARCH7"},
                                                 {"1-Dec", "DEC1"},
                                                 {"1-Mar", ""},
                                                 {"2021-09-02", ""},
                                                 {"?|100", ""},
                                                 {"#REF!", ""},
                                                 {"NKX2-1", "NKX2-1"},
                                                 {"na", "NA"},
                                                 {"=\"SEPT2\"", "SEPT2"},
                                                 {"MARCH1", "MARCH1"},
                                                 {"mll2", "KMT2D"},
                                                 {"2. Sep", "SEPT2"},
                                                 {"9/2", ""},
                                                 {"2021-09-02 00:00:00", ""},
                                                 {"TP53 (7157)", "TP53"},
                                                 {"APC # doubtful", "APC"},
                                                 {"AC010.2", "AC010.2"}};
  Aliases aliases;
  aliases.add_alias("MLL2", Aliases::Kind::alias, aliases.add_symbol("KMT2D", 12));
  aliases.add_alias("NA", Aliases::Kind::alias, aliases.add_symbol("XK", 23));
  for (const auto& [text, name] : genes) CHECK(normalize_gene_name(text, aliases).name == name);
  CHECK(normalize_sample_name("TCGA.AB.1234.01A.11D").name == "TCGA-AB-1234");
  CHECK(normalize_sample_name("TCGA-AB-12345").name == "TCGA-AB-12345");
  CHECK(normalize_sample_name("TCGA-AB-1234-11").status == NameStatus::normal_tissue);
  CHECK(normalize_sample_name("TCGA-AB-1234-06").status == NameStatus::retained);
  for (const char* text : {"hsa-miR-92a-1-5p", "hsa-mir-92a-2", "miR-92a*"})
    CHECK(normalize_mirna_name(text).name == "hsa-mir-92a");
}

TEST_CASE("the name table agrees with a map") {
  RandomStream random{1, "name table"};
  NameTable table;
  std::map<std::string, std::uint32_t> oracle;
  for (int iteration = 0; iteration < 5000; ++iteration) {
    std::string name(random() % 40, 'a');
    // Names that differ in few bytes test each word of the comparison.
    for (char& c : name) c = random() % name.size() < 2 ? "b\xE9"[random() % 2] : 'a';
    REQUIRE(table.find(name).has_value() == oracle.contains(name));
    REQUIRE(table.add(name) == oracle.try_emplace(name, oracle.size()).first->second);
  }
  std::vector<std::uint32_t> sorted_indices;
  sorted_indices.reserve(oracle.size());
  for (const auto& entry : oracle) sorted_indices.push_back(entry.second);
  CHECK(table.get_sorted_numbers() == sorted_indices);
}
