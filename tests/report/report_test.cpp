#include "report/report.hpp"

#include <limits>

#include "methods/registry.hpp"
#include "randomize/simulate.hpp"
#include "report/details.hpp"
#include "report/json.hpp"
#include "report/study_tables.hpp"
#include "support/catch.hpp"

namespace driversweep::report {
namespace {

constexpr std::int64_t survival_test_count = 100;

/// One module at each k_total from 100, with survival tests in descending order of p.
Tables make_sweep_tables(const randomize::Simulation& simulation, std::int64_t point_count) {
  Tables tables;
  for (std::int64_t point = 0; point < point_count; ++point) {
    tables["points"].add_row({{"method", "mexcowalk"},
                              {"cohort", "all"},
                              {"network", simulation.study.networks.front().name},
                              {"min_confidence", missing_real},
                              {"randomization", "none"},
                              {"replicate", std::int64_t{0}},
                              {"beta", 0.4},
                              {"theta", 0.7},
                              {"k_total", 100 + point},
                              {"point", point},
                              {"observed_point", point}});
    tables["modules"].add_row({{"point", point}, {"module", std::int64_t{1}}, {"genes", simulation.modules.front()}});
    for (std::int64_t test_index = 1; test_index <= survival_test_count; ++test_index)
      tables["survival"].add_row({{"point", point}, {"p", 1 / static_cast<double>(test_index)}, {"q", 1.0}});
  }
  return tables;
}

TEST_CASE("JSON rounds reals, marks missing cells, and cannot end a script element") {
  Table table;
  table.add_row({{"text", "</script>\"\xff"}, {"real", 0.123456}, {"genes", Genes{to_gene_id(1), to_gene_id(20)}}});
  table.add_row({{"real", std::numeric_limits<double>::infinity()}, {"count", std::int64_t{7}}, {"unset", ""}});
  const std::string expected =
      R"({"a":{"count":[null,7],"genes":[[1,20],[]],"real":[0.123,null],"text":["\u003c/script>\"�",""]},"b":{}})";
  CHECK(to_json({{"a", table}, {"b", {}}}, 3) == expected);
}

TEST_CASE("the order of patients in the oncoprints is independent of their names") {
  Study study = randomize::simulate_study({.sample_count = 100, .gene_count = 200}).study;
  study.copy_number = {};
  study.events.clear();
  const Genes genes{to_gene_id(5), to_gene_id(0), to_gene_id(17), to_gene_id(60)};
  const std::string expected_json = to_json(make_alteration_tables(study, false, genes, {}, 1000), 4);
  std::vector<SampleId> reversed_samples;
  for (std::size_t sample = study.cohort.get_sample_count(); sample-- > 0;)
    reversed_samples.push_back(to_sample_id(sample));
  study.cohort = select_samples(study.cohort, reversed_samples);
  CHECK(to_json(make_alteration_tables(study, false, genes, {}, 1000), 4) == expected_json);
}

TEST_CASE("an abridged point retains its most significant tests, even if its rows span two blocks") {
  const MemorySource results{
      make_sweep_tables(randomize::simulate_study({.sample_count = 100, .gene_count = 200}), 200)};
  std::vector<Point> points(200);
  for (std::size_t id = 0; id < points.size(); ++id) points[id].id = id;
  const DetailReader reader{results, points};
  const std::vector<PointDetail> details = reader.read_abridged();
  for (std::size_t rank = 0; rank < points.size(); ++rank) {
    REQUIRE(reader.read_unabridged(rank, details[rank]).tables.at("survival").get_row_count() == survival_test_count);
    const auto p = details[rank].tables.at("survival").get_reals("p");
    REQUIRE(p.size() == abridged_test_count);
    REQUIRE(p.front() == 1.0 / (survival_test_count - abridged_test_count + 1));
  }
}

TEST_CASE("an abridged curve retains its large drops and its last step") {
  Table curves;
  for (const char* group : {"altered", "not altered"})
    for (const double survival : {0.99, 0.97, 0.9, 0.88, 0.5, 0.49})
      curves.add_row(
          {{"point", std::int64_t{0}}, {"group", group}, {"survival", survival}, {"at_risk", std::int64_t{1}}});
  const MemorySource results{{{"survival_curves", curves}}};
  const PointDetail detail = DetailReader{results, std::vector<Point>(1)}.read_abridged().front();
  const auto retained_survival = detail.tables.at("survival_curves").get_reals("survival");
  CHECK(std::vector(retained_survival.begin(), retained_survival.end()) == std::vector{0.9, 0.5, 0.49, 0.9, 0.5, 0.49});
}

TEST_CASE("a page reports the limits that it reached") {
  if (!is_report_available()) return;
  const randomize::Simulation simulation = randomize::simulate_study({.sample_count = 100, .gene_count = 200});
  const MemorySource results{make_sweep_tables(simulation, 20)};
  const ReportInputs inputs{results, simulation.study, methods::get_methods(), "1.0"};
  const bool is_complete = render_report_page(inputs).find(R"("limits":)") == std::string::npos;
  CHECK(is_complete);

  const std::string page = render_report_page(
      inputs, {.max_listed_points = 10, .max_detailed_points = 5, .max_unabridged_points = 2, .max_alterations = 0});
  for (const char* note : {"10 of the 20 points", "The 5 nearest points", "At 3 points it keeps the 12 strongest",
                           "Oncoprints cover 0 of the 5"}) {
    CAPTURE(note);
    CHECK(page.find(note) != std::string::npos);
  }
}

}  // namespace
}  // namespace driversweep::report
