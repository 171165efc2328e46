#include "report/report.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <stdexcept>

#include "analysis/interactions/interactions.hpp"
#include "analysis/observed.hpp"
#include "analysis/significance/degenerate_cut.hpp"
#include "core/network_selection.hpp"
#include "driversweep/core/error.hpp"
#include "report/gene_tables.hpp"
#include "report/interaction_matrix.hpp"
#include "report/null_histograms.hpp"
#include "report/page_data.hpp"
#include "report/page_template.hpp"
#include "report/study_tables.hpp"
#include "report/sweep_tables.hpp"
#include "report/weights.hpp"

namespace driversweep::report {
namespace {

/// The error messages are excluded from the page, because they may contain paths.
std::int64_t count_failed_tasks(const TableSource& results) {
  std::int64_t failed_count = 0;
  results.for_each_block("tasks", std::array<std::string, 1>{"error"}, [&](const Table& block) {
    if (block.find("error") != nullptr)
      failed_count +=
          std::ranges::count_if(block.get_texts("error"), [](const std::string& error) { return !error.empty(); });
  });
  return failed_count;
}

/// Adds the table `degenerate` to each of `details` whose cut is degenerate. They correspond to a prefix of `points`.
std::vector<PointDetail> flag_degenerate_cuts(std::vector<PointDetail> details, std::span<const Point> points,
                                              const Table& observed) {
  for (const auto& [point, detail] : std::views::zip(points, details)) {
    if (point.method->result_kind != Method::ResultKind::modules) continue;
    const std::string_view name = point.method->find_parameter_name(Role::threshold);
    const double threshold = observed.find(name) != nullptr ? observed.get_reals(name)[point.id] : missing_real;
    if (analysis::is_degenerate_cut(threshold, detail.get_groups())) detail.tables.try_emplace("degenerate");
  }
  return details;
}

/// Builds a page's data. Packs are added in order of priority until `max_bytes` is reached.
class PageDataBuilder {
 public:
  PageDataBuilder(const ReportInputs& inputs, const ReportLimits& limits, const Table& observed, std::size_t max_bytes)
      : inputs_{inputs},
        limits_{limits},
        points_{rank_points(inputs, observed)},
        featured_count_{static_cast<std::size_t>(std::ranges::count(points_, true, &Point::is_featured))},
        listed_count_{std::clamp(limits.max_listed_points, featured_count_, points_.size())},
        reader_{inputs.results,
                std::span{points_}.first(std::clamp(limits.max_detailed_points, featured_count_, listed_count_))},
        details_{flag_degenerate_cuts(reader_.read_abridged(), points_, observed)},
        selected_genes_{collect_selected_genes(inputs.study, details_)},
        includes_hypermutated_{
            std::ranges::any_of(points_, [](const Point& point) { return point.dataset_key.includes_hypermutated; })},
        filter_{inputs.study, inputs.methods, selected_genes_},
        page_data_{make_overview(observed), max_bytes, filter_} {}

  [[nodiscard]] std::string build_json() && {
    if (listed_count_ < points_.size())
      page_data_.add_limit_note(std::format("It shows {} of the {} points: those nearest to the one at which it opens.",
                                            listed_count_, points_.size()),
                                true);
    if (pack_abridged(0, featured_count_) < featured_count_)
      throw InputError{"the page size limit is too small for one point of each method; allow more megabytes"};
    pack_genes();
    pack_interactions();
    pack_sweep_tables(inputs_.results, limits_.max_table_rows, page_data_);
    WeightPacker weight_packer{inputs_, points_, details_, limits_.max_weighted_genes};
    weight_packer.pack_featured_tasks(page_data_);
    pack_unabridged(0, featured_count_);
    if (limits_.has_gene_pairs) pack_gene_pairs();
    const std::size_t shown_count = pack_abridged(featured_count_, details_.size());
    weight_packer.pack_remaining_tasks(page_data_);
    pack_unabridged(featured_count_, shown_count);
    add_limit_notes(shown_count);
    return std::move(page_data_).to_json_text();
  }

 private:
  Tables make_overview(const Table& observed) {
    const TableSource& results = inputs_.results;
    Tables tables = make_study_tables(inputs_.study, includes_hypermutated_, filter_);
    tables.merge(make_point_tables(inputs_, observed, points_, listed_count_, details_.size()));
    tables["replicates"] = add_null_histograms(results, points_, details_);
    tables["sensitivity"] = results.read_table("sensitivity");
    tables["linked_genes"] = results.read_table("linked_genes");
    for (const std::string& name : results.get_table_names())
      if (results.get_row_count(name) > 0) tables["contents"].add_row({{"table", name}});
    tables["about"].add_row({{"version", inputs_.program_version},
                             {"seed", std::to_string(inputs_.seed)},
                             {"partial", inputs_.partial_notice},
                             {"samples", to_integer(inputs_.study.cohort.get_sample_count())},
                             {"has_repeated_patients", std::int64_t{!inputs_.study.patients.empty()}},
                             {"points", to_integer(points_.size())},
                             {"tasks", to_integer(results.get_row_count("tasks"))},
                             {"failed_tasks", count_failed_tasks(results)}});
    return tables;
  }

  bool pack_point(std::size_t rank, PointDetail detail) {
    if (detail.is_abridged) detail.tables["abridged"].add_row({{"tests", to_integer(abridged_test_count)}});
    return page_data_.add_pack(std::format("point {}", points_[rank].id), detail.tables);
  }

  /// Returns the rank of the first point that did not fit, or else `end_rank`.
  std::size_t pack_abridged(std::size_t rank, std::size_t end_rank) {
    while (rank < end_rank && pack_point(rank, details_[rank])) ++rank;
    return rank;
  }

  /// Replaces abridged packs until one does not fit.
  void pack_unabridged(std::size_t rank, std::size_t end_rank) {
    for (; rank < std::min(end_rank, limits_.max_unabridged_points); ++rank) {
      if (details_[rank].is_abridged && !pack_point(rank, reader_.read_unabridged(rank, details_[rank]))) return;
      details_[rank].is_abridged = false;
    }
  }

  void pack_genes() {
    const Study& study = inputs_.study;
    // The page holds each patient's group only if it draws the points of single groups.
    const bool has_group_points = std::ranges::any_of(
        points_, [&](const auto& point) { return point.dataset_key.subcohort >= std::ssize(study.cancer_types); });
    const Tables alterations = make_alteration_tables(
        study, includes_hypermutated_, selected_genes_,
        std::span{study.groups}.first(has_group_points ? study.groups.size() : 0), limits_.max_alterations);
    const std::size_t drawn_count =
        page_data_.add_pack("alterations", alterations) ? alterations.at("genes").get_row_count() : 0;
    if (drawn_count < selected_genes_.size())
      page_data_.add_limit_note(
          std::format("Oncoprints cover {} of the {} chosen genes.", drawn_count, selected_genes_.size()), false);
    if (!page_data_.add_pack("selections", make_gene_search_tables(study, points_, details_)))
      page_data_.add_limit_note("The page size limit excludes the gene search.", true);
  }

  void pack_interactions() {
    std::map<NetworkIndex, std::vector<const PointDetail*>> details_by_network;
    for (const auto& [point, detail] : std::views::zip(points_, details_))
      if (point.dataset_key.network != no_network) details_by_network[point.dataset_key.network].push_back(&detail);
    for (const auto& [variant, details] : details_by_network) {
      const std::vector<Edge> edges = find_intragroup_edges(*get_network(variant, inputs_.study), details);
      if (!page_data_.add_pack(std::format("network {}", to_variant_number(variant)),
                               {{"edges", make_edge_table(edges)}}))
        page_data_.add_limit_note("The page size limit excludes the interactions of a network.", true);
    }
  }

  void pack_gene_pairs() {
    std::set<std::optional<std::int32_t>> cohorts;
    for (const Point& point : points_ | std::views::take(details_.size())) cohorts.insert(point.dataset_key.subcohort);
    Table pairs;
    for (const std::optional<std::int32_t>& cohort : cohorts)
      pairs.append(select_matrix_pairs(analysis::test_interactions(inputs_.study, {.cohorts = {cohort}}).table));
    if (!page_data_.add_pack("gene pairs", {{"pairs", std::move(pairs)}}))
      page_data_.add_limit_note("The page size limit excludes the exclusive and co-occurring genes.", false);
  }

  void add_limit_notes(std::size_t shown_count) {
    if (shown_count < listed_count_)
      page_data_.add_limit_note(
          std::format("The {} nearest points have their modules or pairs, and the others only their scores. "
                      "The gene search covers {} points.",
                      shown_count, details_.size()),
          true);
    if (const auto abridged_count =
            std::ranges::count(std::span{details_}.first(shown_count), true, &PointDetail::is_abridged);
        abridged_count > 0)
      page_data_.add_limit_note(
          std::format("At {} points it keeps the {} strongest tests each of cancer type, survival and "
                      "enrichment, and draws survival curves in steps of {:.0f}% or more.",
                      abridged_count, abridged_test_count, 100 * min_abridged_survival_drop),
          false);
  }

  const ReportInputs& inputs_;
  const ReportLimits& limits_;
  std::vector<Point> points_;
  std::size_t featured_count_;
  std::size_t listed_count_;
  DetailReader reader_;
  std::vector<PointDetail> details_;  ///< Indexed by rank. The tables stay abridged; `is_abridged` describes the pack.
  Genes selected_genes_;
  bool includes_hypermutated_;
  PrivacyFilter filter_;
  PageData page_data_;
};

}  // namespace

bool is_report_available() { return !get_page_template().empty(); }

void require_report_support() {
  if (!is_report_available())
    throw InputError{
        "this driversweep was built without the report; build it with Node.js and -DDRIVERSWEEP_REPORT=ON"};
}

std::string build_page_data(const ReportInputs& inputs, const ReportLimits& limits) {
  const Table observed = analysis::read_observed_rows(inputs.results, "points");
  if (observed.get_row_count() == 0) throw InputError{"the results contain no finished point yet; resume the sweep"};
  const std::size_t capacity = limits.max_page_bytes - std::min(limits.max_page_bytes, get_page_template().size());
  return PageDataBuilder{inputs, limits, observed, capacity}.build_json();
}

std::string render_report_page(const ReportInputs& inputs, const ReportLimits& limits) {
  if (!is_report_available()) throw std::logic_error{"this build has no report"};
  constexpr std::string_view placeholder = "{{data}}";
  const std::string_view page = get_page_template();
  const std::size_t placeholder_offset = page.find(placeholder);
  std::string text = build_page_data(inputs, limits);
  text.insert(0, page.substr(0, placeholder_offset));
  text += page.substr(placeholder_offset + placeholder.size());
  return text;
}

}  // namespace driversweep::report
