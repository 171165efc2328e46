#include "io/export/write_table.hpp"

#include <bit>
#include <cmath>
#include <sstream>

#include "core/random.hpp"
#include "driversweep/core/error.hpp"
#include "io/export/row_filter.hpp"
#include "support/catch.hpp"

namespace driversweep::io {
namespace {

const GeneNames gene_names{{"=1+1", "EGFR", "TP53"}};

Table make_module_table() {
  Table table;
  table.add_row(
      {{"method", "m"}, {"beta", 0.3}, {"module", to_integer(1)}, {"genes", Genes{to_gene_id(1), to_gene_id(2)}}});
  table.add_row({{"method", "a\t\"b\""}, {"beta", -0.5}, {"module", to_integer(2)}, {"genes", Genes{to_gene_id(0)}}});
  table.add_row({{"method", "@x"}});
  return table;
}

TEST_CASE("TSV leaves missing cells empty, and escapes text cells") {
  std::ostringstream out;
  write_tsv(out, make_module_table(), gene_names);
  CHECK(out.str() ==
        "method\tbeta\tmodule\tgenes\nm\t0.3\t1\tEGFR TP53\n\"a\t\"\"b\"\"\"\t-0.5\t2\t'=1+1\n'@x\t\t\t\n");
}

TEST_CASE("every double round-trips through its cell text") {
  RandomStream random{1, "bits"};
  std::size_t mismatch_count = 0;
  for (int draw_index = 0; draw_index < 10'000; ++draw_index) {
    const std::uint64_t high_bits = random();
    const auto number = std::bit_cast<double>(high_bits << 32 | random());
    if (!std::isnan(number) && std::strtod(format_cell(number).c_str(), nullptr) != number) ++mismatch_count;
  }
  CHECK(mismatch_count == 0);
}

TEST_CASE("GMT has a name, a description and the genes") {
  std::ostringstream out;
  write_gmt(out, make_module_table().select_rows({{0}}), gene_names, 7);
  CHECK(out.str() == "m_row8_module1\tmethod=m; beta=0.3; module=1\tEGFR\tTP53\n");
}

TEST_CASE("a filter combines columns with AND, and values of one column with OR") {
  const MemorySource source{{{"modules", make_module_table()}}};
  const auto filter_modules = [&](const std::vector<std::string>& conditions) {
    std::vector<std::int64_t> numbers;
    RowFilter{conditions, make_module_table(), gene_names}.for_each_block(source, "modules", [&](const Table& block) {
      for (const std::int64_t number : block.get_integers("module")) numbers.push_back(number);
    });
    return numbers;
  };
  using Numbers = std::vector<std::int64_t>;
  CHECK(filter_modules({"beta=3e-1"}) == Numbers{1});
  CHECK(filter_modules({"module=2.0", "module=1"}) == Numbers{1, 2});
  CHECK(filter_modules({"module=2", "method=m"}).empty());
  CHECK(filter_modules({"genes=tp53"}) == Numbers{1});
  CHECK(filter_modules({"genes==1+1"}) == Numbers{2});
  CHECK(filter_modules({"beta="}) == Numbers{missing_integer});
  for (const char* invalid_condition : {"beta", "betta=1", "beta=0,3", "genes=KRAS"})
    CHECK_THROWS_AS(filter_modules({invalid_condition}), InputError);
}

TEST_CASE("a filter finds rows in every block") {
  std::vector<std::int64_t> numbers(20'000);
  for (std::size_t index = 0; index < numbers.size(); ++index) numbers[index] = to_integer(index);
  const Table table{{{"point", numbers}, {"twin", numbers}}};
  Table matching_rows;
  const RowFilter filter{{{"point=19999", "point=8192", "point=3"}}, table, gene_names};
  CHECK(filter.for_each_block(MemorySource{{{"t", table}}}, "t",
                              [&](const Table& block) { matching_rows.append(block); }) == 3);
  CHECK(std::ranges::equal(matching_rows.get_integers("twin"), std::vector{3, 8192, 19999}));
}

}  // namespace
}  // namespace driversweep::io
