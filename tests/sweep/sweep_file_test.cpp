#include "sweep/config/sweep_file.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "driversweep/core/error.hpp"
#include "support/catch.hpp"
#include "sweep/planning/notes.hpp"

namespace driversweep::sweep {
namespace {

Sweep parse_test_sweep(const std::string& text) { return parse_sweep(text, "/study/sweeps/a.toml"); }

std::string get_parse_error(const std::string& text) {
  try {
    (void)parse_test_sweep(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::vector<double> parse_beta_values(const std::string& value_text) {
  const Sweep sweep = parse_test_sweep("[mexcowalk]\nbeta = " + value_text);
  std::vector<double> values;
  for (const Settings& task : sweep.grids.at(0).tasks) values.push_back(task.get_real("beta"));
  return values;
}

std::string serialize_sweep(const Sweep& sweep) {
  std::ostringstream out;
  cereal::BinaryOutputArchive{out}(sweep);
  return out.str();
}

const std::string full_sweep = R"(
seed = 9007199254740993
data_dir = "../data"
screen = false
[cohort]
mutations = ["a.maf", "it's \"b\".maf"]
copy_number = "/elsewhere/cna.txt"
cancer_types = { file = "types.tsv", column = "type 11" }
classes = ["Silent"]
max_genes_per_sample = inf
by = "cancer_type"
[networks.zeta]
edges = "z.tsv"
min_confidence = [0.5, 0.35, 0.5]
[networks."α.net"]
edges = "a.tsv"
index = "a.index"
[references]
second = "b.txt"
first = { file = "a.tsv", column = "Gene Symbol" }
[gene_sets]
kegg = "kegg.gmt"
[mexcowalk]
beta = { from = 0.01, to = 0.9, count = 7, scale = "log" }
k_total = [200, 100]
delta = [1e-7, 1e17]
[cdpminer]
pathways = "pid.gmt"
gene_attributes = ["x.tsv", "y.tsv"]
without = ["embedding", "none"]
[replicates]
bootstrap = 1e2
fixed_margins = 0
keep_modules = true
[slurm]
time = 02:00:00
mem_per_cpu = 500
exclusive = true
hold = false
)";

TEST_CASE("a sweep file yields its inputs in declaration order, with absolute paths") {
  const Sweep sweep = parse_test_sweep(full_sweep);
  const io::InputFiles& inputs = sweep.inputs;
  CHECK(sweep.seed == 9007199254740993U);
  CHECK((!sweep.screen && sweep.cohort_split == CohortSplit::cancer_type && sweep.keep_modules));
  CHECK(inputs.cohort.mutations == std::vector<std::string>{"/study/data/a.maf", "/study/data/it's \"b\".maf"});
  CHECK(inputs.cohort.copy_number == std::vector<std::string>{"/elsewhere/cna.txt"});
  CHECK(inputs.cohort.cancer_types.column == "type 11");
  CHECK(inputs.cohort.max_genes_per_sample == std::numeric_limits<double>::infinity());
  CHECK(inputs.networks.at(0).name == "zeta");
  CHECK(inputs.networks.at(0).min_confidence == std::vector{0.5, 0.35});
  CHECK(inputs.networks.at(1).index == "/study/data/a.index");
  CHECK(inputs.references.at(0).name == "second");
  CHECK(inputs.gene_sets.at(0).file.path == "/study/data/kegg.gmt");
  CHECK(inputs.pathways.gene_attributes.size() == 2);
  CHECK(sweep.replicate_counts == std::map<Randomization, std::uint32_t>{{Randomization::bootstrap, 100}});
  CHECK(sweep.slurm_options ==
        std::map<std::string, std::string>{{"exclusive", ""}, {"mem-per-cpu", "500"}, {"time", "02:00:00"}});
}

TEST_CASE("the resolved text parses to the same sweep from any directory") {
  const Sweep sweep = parse_test_sweep(full_sweep);
  CAPTURE(sweep.text);
  CHECK((serialize_sweep(parse_sweep(sweep.text, "/another/directory/b.toml")) == serialize_sweep(sweep)));
}

TEST_CASE("a byte-order mark and CRLF line endings do not affect the parsed sweep") {
  std::string windows_text = "\xEF\xBB\xBF";
  for (const char character : full_sweep) windows_text += character == '\n' ? "\r\n" : std::string{character};
  CHECK(parse_test_sweep(windows_text).text == parse_test_sweep(full_sweep).text);
}

TEST_CASE("ranges include both endpoints and are rounded") {
  CHECK(parse_beta_values("{ from = 0.1, to = 0.7, step = 0.1 }") == std::vector{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7});
  CHECK(parse_beta_values("{ from = 0.7, to = 0.2, step = -0.2 }") == std::vector{0.2, 0.4, 0.6, 0.7});
  CHECK(parse_beta_values("{ from = 0.1, to = 0.9, count = 3 }") == std::vector{0.1, 0.5, 0.9});
  CHECK(parse_beta_values("{ from = 0.001, to = 0.1, count = 3, scale = 'log' }") == std::vector{0.001, 0.01, 0.1});
  CHECK(parse_beta_values("{ from = 0.3, to = 0.3, step = 0.1 }") == std::vector{0.3});
  CHECK(parse_beta_values("[0.9, { from = 0.1, to = 0.3, step = 0.1 }, 0.3]") == std::vector{0.1, 0.2, 0.3, 0.9});
}

TEST_CASE("the grid is a Cartesian product in which k_total and delta are alternatives") {
  const MethodGrid grid =
      parse_test_sweep(
          "[mexcowalk]\nbeta = [0.3, 0.4]\ntheta = [0, 0.5, 0.7]\nk_total = [100, 200]\ndelta = 0.001\n"
          "min_module_size = [2, 3]")
          .grids.at(0);
  CHECK(grid.tasks.size() == 6);
  CHECK(grid.points.size() == 6);
  for (const Settings& point : grid.points) CHECK(point.contains("k_total") != point.contains("delta"));

  CHECK(parse_test_sweep("[mexcowalk]").grids.at(0).points.at(0).get_integer("k_total") == 100);
  const std::vector<Settings> delta_points = parse_test_sweep("[mexcowalk]\ndelta = 0.001").grids.at(0).points;
  REQUIRE(delta_points.size() == 1);
  CHECK_FALSE(delta_points.front().contains("k_total"));
}

TEST_CASE("an invalid sweep is rejected with the line number, cause and fix") {
  const std::pair<const char*, const char*> cases[] = {
      {"[mexcowalk]\n\nbetta = 0.4", "a.toml:3: unknown key mexcowalk.betta; did you mean beta?"},
      {"[network.hint]\nedges = 'a'", "a.toml:1: unknown key network; did you mean networks?"},
      {"[replicates]\nfixed-margins = 5", "did you mean fixed_margins?"},
      {"[cohort]\nzzz = 5", "choose among"},
      {"[mexcowalk]\nbeta = [0.4,\n1]", "a.toml:3: mexcowalk.beta cannot be 1; give a number in (0, 1)"},
      {"[mexcowalk]\nbeta = nan", "give a number"},
      {"[mexcowalk]\nbeta = '0,4'", "give a number, written like 0.5"},
      {"[mexcowalk]\nbeta = 0,4", "a.toml:2:"},
      {"[mexcowalk]\nbeta = []", "is an empty list"},
      {"[mexcowalk]\nk_total = 1.5", "give an integer"},
      {"[mexcowalk]\nbeta = { from = 0.1, to = 0.9 }", "is not a range"},
      {"[mexcowalk]\nbeta = { from = 0.1, to = 0.9, step = 0 }", "give a step above 0"},
      {"[mexcowalk]\nbeta = { from = 0.1, to = 0.9, stpe = 1 }", "did you mean step?"},
      {"[mexcowalk]\ntheta = { from = 0, to = 0.9, count = 3, scale = 'log' }", "keep both ends above 0"},
      {"[cdpminer]\nwithout = 'embeding'", "did you mean embedding?"},
      {"[cohort]\nmutations = \"data\\new.maf\"", "separate directories with /"},
      {"[cohort]\nby = 'type'", "give \"cancer_type\""},
      {"[networks]\nedges = 'a'", "such as [networks.hint]"},
      {"[networks.hint]\nindex = 'a'", "add edges"},
      {"mexcowalk = 1", "write [mexcowalk]"},
      {"seed = -1", "give an integer from 0"},
      {"[slurm]\ncomment = \"a\\nrm x\"", "write it on one line"},
      {"[mexcowalk]\nbeta = { from = 0.1, to = 0.9, step = 1e-9 }", "the limit is 100000"},
      {"[mexcowalk]\nbeta = { from = 0.1, to = 0.9, count = 1e12 }", "the limit is 100000"},
      {"[mexcowalk]\nbeta = { from = 0.1, to = 0.9, count = 999 }\ntheta = { from = 0, to = 1, count = 999 }",
       "has 998001 tasks"},
      {"networks.a.edges = 'a'\n[mexcowalk]\nbeta = { from = 0.1, to = 0.9, count = 999 }\n"
       "k_total = { from = 1, to = 2000, step = 1 }",
       "the grid has 1998000 points"},
      {"networks.a.edges = 'a'\nreplicates.bootstrap = 1e6\nmexcowalk.k_total = { from = 1, to = 500, step = 1 }",
       "the replicates make 500000500 points"},
  };
  for (const auto& [text, expected] : cases) {
    const std::string message = get_parse_error(text);
    CAPTURE(text, message);
    CHECK(message.find(expected) != std::string::npos);
  }
}

TEST_CASE("an assignment accepts TOML or unquoted text, and replaces an entire range") {
  Entry document =
      parse_document("[cohort]\ngenes = 'g.tsv'\n[mexcowalk]\nbeta = {from=0.1, to=0.9, step=0.1}", "/a.toml");
  for (const char* assignment :
       {"cohort.genes.column=Gene Symbol", "cohort.aliases=/run 7#2.txt", "cohort.samples=/7#2",
        "mexcowalk.beta={from=0.2, to=0.4, count=2}", "mexcowalk.k_total=10:30:10,50"})
    document.merge_overrides(parse_assignment(assignment, "--set"));
  const Sweep sweep = resolve_sweep(document);
  CHECK(sweep.inputs.cohort.genes.path == "/g.tsv");
  CHECK(sweep.inputs.cohort.genes.column == "Gene Symbol");
  CHECK(sweep.inputs.cohort.aliases == "/run 7#2.txt");
  CHECK(sweep.inputs.cohort.samples.path == "/7#2");
  CHECK(sweep.grids.at(0).tasks.size() == 2);
  CHECK(sweep.grids.at(0).points.size() == 4);
  CHECK_THROWS_AS(parse_assignment("beta", "--set"), InputError);
  CHECK_THROWS_AS(resolve_sweep(parse_assignment("mexcowalk.k_total=100 200", "--set")), InputError);
}

TEST_CASE("a name from a flag that is not UTF-8 is rejected") {
  Entry document;
  document.get_or_add_member("references", "--reference")
      .get_or_add_member("n\xE9t", "--reference")
      .assign({{"genes.txt"}}, "--reference");
  CHECK_THROWS_WITH(resolve_sweep(document), contains_text("references.n?t has no printable name in UTF-8"));
}

TEST_CASE("the notes report insufficient replicates and inapplicable randomizations") {
  CHECK(
      collect_sweep_warnings(parse_test_sweep("[mexcowalk]\n[replicates]\nfixed_margins = 19\nbootstrap = 2")).empty());
  CHECK(collect_sweep_warnings(parse_test_sweep("[mexcowalk]\n[replicates]\nfixed_margins = 18"))
            .at(0)
            .find("at least 19") != std::string::npos);
  CHECK(collect_sweep_warnings(parse_test_sweep("[cdpminer]\n[replicates]\nrewire_network = 5")) ==
        std::vector<std::string>{"rewire_network does not apply to CDPMiner, which will run without it."});
}

}  // namespace
}  // namespace driversweep::sweep
