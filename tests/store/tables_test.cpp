#include <cmath>

#include "core/random.hpp"
#include "randomize/simulate.hpp"
#include "store/hdf5_tables.hpp"
#include "store/study_tables.hpp"
#include "store/table_writer.hpp"
#include "support/catch.hpp"
#include "support/scratch_files.hpp"

namespace driversweep::store {
namespace {

/// Replaces NaN with -1 so that `values` can be compared with ==.
Column::Values replace_nans(Column::Values values) {
  if (auto* reals = std::get_if<std::vector<double>>(&values))
    for (double& real : *reals) real = std::isnan(real) ? -1 : real;
  return values;
}

void check_tables_equal(const Table& actual, const Table& expected) {
  REQUIRE(actual.get_columns().size() == expected.get_columns().size());
  for (std::size_t column_index = 0; column_index < actual.get_columns().size(); ++column_index) {
    CHECK(actual.get_columns()[column_index].name == expected.get_columns()[column_index].name);
    CHECK((replace_nans(actual.get_columns()[column_index].values) ==
           replace_nans(expected.get_columns()[column_index].values)));
  }
}

/// Returns `row_count` rows with a varying set of columns; text length increases with `progress` in [0, 1].
Table make_random_rows(RandomStream& random, std::size_t row_count, double progress) {
  Table table;
  const bool has_text = random.draw_below(4) > 0;
  for (std::size_t row_index = 0; row_index < row_count; ++row_index) {
    Row row{{"count", to_integer(random.draw_below(1000))},
            {"genes", Genes(random.draw_below(3), to_gene_id(random.draw_below(3)))}};
    if (has_text)
      row.emplace_back("text", std::string(random.draw_below(2 + static_cast<std::size_t>(40 * progress)), 'x') + "é");
    if (progress > 0.5) row.emplace_back("late", random.draw_uniform());
    table.add_row(std::move(row));
  }
  return table;
}

TEST_CASE("a table written in blocks reads back equal to the table built in memory") {
  constexpr std::size_t chunk_size = DatasetWriter::chunk_cell_count;
  const std::size_t row_count =
      GENERATE_COPY(as<std::size_t>{}, 1, 700, 3000, chunk_size - 1, chunk_size, chunk_size + 1, 3 * chunk_size + 5);
  CAPTURE(row_count);
  RandomStream random{row_count, "tables"};
  const test::ScratchFiles scratch;
  const std::string path = scratch.get_directory() + "/tables.h5";
  Table expected;
  Hdf5Id file = create_hdf5_file(path);
  TableWriter writer{file.get()};
  writer.append("names", Table{{{"genes", std::vector<std::string>{"A", "B", "C"}}}});
  while (expected.get_row_count() < row_count) {
    const double progress = static_cast<double>(expected.get_row_count()) / static_cast<double>(row_count);
    const Table block = make_random_rows(
        random, std::min<std::size_t>(1 + random.draw_below(600), row_count - expected.get_row_count()), progress);
    writer.append("table", block);
    expected.append(block);
  }
  writer.finish();
  file.close();

  file = open_hdf5_file(path);
  const Hdf5Tables stored_tables{file.get()};
  const MemorySource oracle{{{"table", expected}}};
  CHECK(stored_tables.get_table_names() == oracle.get_table_names());
  check_tables_equal(stored_tables.read_table("table"), expected);
  for (int trial = 0; trial < 5; ++trial) {
    const std::size_t first_row = random.draw_below(row_count);
    const std::size_t read_count = random.draw_below(row_count + 1);
    const std::vector<std::string> columns{"genes", "absent", "text"};
    check_tables_equal(stored_tables.read_rows("table", first_row, read_count, columns),
                       oracle.read_rows("table", first_row, read_count, columns));
  }
  CHECK(stored_tables.read_rows("table", row_count, 1, {}).get_columns().size() == expected.get_columns().size());
  CHECK(stored_tables.get_row_count("absent/table") == 0);
}

TEST_CASE("long columns survive the eviction of their headers from HDF5's metadata cache") {
  const test::ScratchFiles scratch;
  const std::string path = scratch.get_directory() + "/tables.h5";
  const Table long_table{{{"count", std::vector<std::int64_t>(DatasetWriter::chunk_cell_count + 1, 7)}}};
  const Table short_table{{{"count", std::vector<std::int64_t>(7000, 3)}}};
  Hdf5Id file = create_hdf5_file(path);
  TableWriter writer{file.get()};
  // Tables are finished in name order, and the 150 short ones put 8 MB through the cache.
  writer.append("middle", long_table);
  for (int index = 0; index < 150; ++index) writer.append("before" + std::to_string(index), short_table);
  writer.append("subsequent", short_table);
  writer.finish();
  file.close();

  file = open_hdf5_file(path);
  const Hdf5Tables stored_tables{file.get()};
  CHECK(stored_tables.get_table_names().size() == 152);
  check_tables_equal(stored_tables.read_table("middle"), long_table);
}

TEST_CASE("a gene list with an out-of-range gene id is rejected") {
  const test::ScratchFiles scratch;
  const Hdf5Id file = create_hdf5_file(scratch.get_directory() + "/tables.h5");
  TableWriter writer{file.get()};
  writer.append("names", Table{{{"genes", std::vector<std::string>{"A"}}}});
  writer.append("modules", Table{{{"genes", std::vector<Genes>{{to_gene_id(1)}}}}});
  writer.finish();
  CHECK_THROWS_WITH(Hdf5Tables{file.get()}.read_table("modules"), contains_text("damaged"));
}

TEST_CASE("a corrupt compressed column is rejected") {
  const test::ScratchFiles scratch;
  const Hdf5Id file = create_hdf5_file(scratch.get_directory() + "/tables.h5");
  TableWriter writer{file.get()};
  writer.append("table", Table{{{"count", std::vector<std::int64_t>(2 * DatasetWriter::chunk_cell_count, 7)}}});
  writer.finish();
  const hsize_t second_chunk_offset = DatasetWriter::chunk_cell_count;
  const std::string corrupt_bytes = "\x78\x01 not what was written";
  const Hdf5Id column{H5Dopen2(file.get(), "table/count", H5P_DEFAULT)};
  check_hdf5(
      H5Dwrite_chunk(column.get(), H5P_DEFAULT, 0, &second_chunk_offset, corrupt_bytes.size(), corrupt_bytes.data()));
  const Hdf5Tables stored_tables{file.get()};
  CHECK_THROWS_WITH(stored_tables.read_table("table"), contains_text("damaged"));
  CHECK(stored_tables.read_rows("table", 0, 1, {}).get_integers("count")[0] == 7);
}

TEST_CASE("a study round-trips through its tables and remaps to a superset of its gene names") {
  Study study =
      randomize::simulate_study(
          {.sample_count = 40, .gene_count = 120, .module_count = 2, .pair_count = 1, .has_clinical_data = false})
          .study;
  study.heat_genes = Genes{to_gene_id(3), to_gene_id(9)};
  study.gene_scores.assign(study.genes.size(), 0);
  study.gene_scores[9] = 2.5;
  study.cohort.cancer_type[0] = Cohort::no_type;

  const Study restored = to_study(to_study_tables(study), study.genes, study.genes);
  CHECK(restored.cohort == study.cohort);
  CHECK(restored.networks[0].network == study.networks[0].network);
  CHECK(restored.gene_scores == study.gene_scores);
  CHECK(restored.heat_genes == study.heat_genes);
  CHECK_FALSE(restored.panel);

  std::vector<std::string> names(study.genes.get_all().begin(), study.genes.get_all().end());
  names.emplace_back("A_FIRST");
  const Study remapped = to_study(to_study_tables(study), study.genes, GeneNames{names});
  CHECK(remapped.heat_genes == Genes{to_gene_id(4), to_gene_id(10)});
  CHECK(std::isnan(remapped.gene_scores[0]));
  CHECK(remapped.gene_scores[10] == 2.5);
  for (std::size_t gene = 0; gene < study.genes.size(); ++gene) {
    CHECK(std::ranges::equal(remapped.cohort.altered[to_gene_id(gene + 1)], study.cohort.altered[to_gene_id(gene)]));
    CHECK(remapped.genes.join_names(remapped.networks[0].network.neighbours[to_gene_id(gene + 1)]) ==
          study.genes.join_names(study.networks[0].network.neighbours[to_gene_id(gene)]));
  }
}

}  // namespace
}  // namespace driversweep::store
