#include "analysis/scores/roc.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "analysis/observed.hpp"
#include "analysis/scores/point_scores.hpp"
#include "analysis/scores/reference_scores.hpp"
#include "core/network_selection.hpp"

namespace driversweep::analysis {
namespace {

constexpr double no_frequency_limit = 1;
constexpr std::array max_frequencies{no_frequency_limit, 0.02, 0.01};

struct Rates {
  double false_positive = 0;
  double true_positive = 0;
};

/// Trapezoidal area from (0, 0) to the last point of `curve`, which is not extended to (1, 1).
double compute_area_under_curve(std::span<const Rates> curve) {
  double area = 0;
  Rates previous;
  for (const Rates& current : curve) {
    area += (current.false_positive - previous.false_positive) * (current.true_positive + previous.true_positive) / 2;
    previous = current;
  }
  return area;
}

/// The genes of `reference` whose alteration frequency is at most `max_frequency`.
struct ReferenceGenes {
  ReferenceGenes(const Reference& reference, double max_frequency, const Cohort& cohort,
                 std::span<const GeneId> eligible_genes)
      : membership_mask(cohort.get_gene_count()) {
    for (const GeneId gene : reference.genes)
      if (cohort.get_frequency(gene) <= max_frequency) membership_mask[to_index(gene)] = 1;
    positive_count = count_members(reference.genes, membership_mask);
    negative_count = eligible_genes.size() - count_members(eligible_genes, membership_mask);
  }

  [[nodiscard]] Rates compute_rates(std::size_t hit_count, std::size_t selected_count) const {
    return {compute_fraction(selected_count - hit_count, negative_count), compute_fraction(hit_count, positive_count)};
  }

  std::vector<std::uint8_t> membership_mask;
  std::size_t positive_count = 0;
  std::size_t negative_count = 0;
};

/// Points that differ only in size limit, in ascending order.
struct Series {
  std::vector<std::size_t> points;
  std::vector<Genes> selected_genes;
};

class RocTableBuilder {
 public:
  RocTableBuilder(const Study& study, const ObservedResults& observed, const ObservedGroups& groups)
      : study_{study}, observed_{observed}, groups_{groups}, size_limits_{observed.get_role_values(Role::size_limit)} {}

  void add(const Grid& grid) {
    const Cohort cohort = make_grid_cohort(grid, study_);
    for (const std::vector<std::size_t>& indices : grid.group_into_series(grid.get_cut_axis_index())) {
      const Series series = make_series(grid, indices);
      if (series.points.empty()) continue;
      const auto network_index = find_network_index(observed_.get_points(), series.points.front(), study_);
      if (!network_index) continue;
      const auto networks = select_networks(*network_index, study_);
      // A method that does not require a network can also select the altered genes outside it.
      const bool requires_network = grid.method->inputs.networks == NetworkUse::each;
      Genes eligible_genes;
      for (const GeneId gene : std::views::iota(0UZ, cohort.get_gene_count()) | std::views::transform(to_gene_id))
        if (std::ranges::any_of(networks, [&](const auto& network) { return network->contains(gene); }) ||
            (!requires_network && !cohort.altered[gene].empty()))
          eligible_genes.push_back(gene);
      for (const Reference& reference : study_.references)
        for (const double max_frequency : max_frequencies)
          add_curve(series, reference.name, max_frequency, {reference, max_frequency, cohort, eligible_genes});
    }
  }

  [[nodiscard]] Tables build_tables() const {
    // An area belongs to a series, so its point and cut coordinates are removed.
    std::vector<Column> columns;
    for (Column& column : observed_.prepend_coordinates(first_points_, areas_).take_columns()) {
      if (std::ranges::contains(observed_.get_cut_parameters(), column.name, &Parameter::name)) column.resize(0);
      column.resize(areas_.get_row_count());
      if (column.name != "point") columns.push_back(std::move(column));
    }
    return {{"roc", observed_.prepend_coordinates(curve_points_, curves_)}, {"auroc", Table{std::move(columns)}}};
  }

 private:
  [[nodiscard]] Series make_series(const Grid& grid, std::span<const std::size_t> indices) const {
    Series series;
    for (const std::size_t index : indices)
      if (!std::isnan(size_limits_[grid.points[index]])) series.points.push_back(grid.points[index]);
    std::ranges::sort(series.points, {}, [&](std::size_t point) { return size_limits_[point]; });
    for (const std::size_t point : series.points) series.selected_genes.push_back(groups_.get_selected_genes(point));
    return series;
  }

  void add_curve(const Series& series, const std::string& reference, double max_frequency,
                 const ReferenceGenes& reference_genes) {
    if (reference_genes.positive_count == 0) return;
    std::vector<Rates> method_curve;
    std::vector<Rates> frequency_curve;
    for (std::size_t step = 0; step < series.points.size(); ++step) {
      const Genes& selected_genes = series.selected_genes[step];
      const auto frequency_hit_count =
          observed_.get_points().get_integers(reference + "_hits_by_frequency")[series.points[step]];
      method_curve.push_back(reference_genes.compute_rates(
          count_members(selected_genes, reference_genes.membership_mask), selected_genes.size()));
      frequency_curve.push_back(max_frequency == no_frequency_limit
                                    ? reference_genes.compute_rates(frequency_hit_count, selected_genes.size())
                                    : Rates{missing_real, missing_real});
      curve_points_.push_back(series.points[step]);
      curves_.add_row({{"reference", reference},
                       {"max_frequency", max_frequency},
                       {"fpr", method_curve.back().false_positive},
                       {"tpr", method_curve.back().true_positive},
                       {"fpr_by_frequency", frequency_curve.back().false_positive},
                       {"tpr_by_frequency", frequency_curve.back().true_positive}});
    }
    first_points_.push_back(series.points.front());
    areas_.add_row({{"reference", reference},
                    {"max_frequency", max_frequency},
                    {"auroc", compute_area_under_curve(method_curve)},
                    {"auroc_by_frequency", compute_area_under_curve(frequency_curve)}});
  }

  const Study& study_;
  const ObservedResults& observed_;
  const ObservedGroups& groups_;
  std::vector<double> size_limits_;
  Table curves_;
  std::vector<std::size_t> curve_points_;  ///< Parallel to `curves_`.
  Table areas_;
  std::vector<std::size_t> first_points_;  ///< Parallel to `areas_`.
};

}  // namespace

Tables build_roc_tables(const Study& study, const ObservedResults& observed, const ObservedGroups& groups) {
  if (study.references.empty()) return {};
  RocTableBuilder builder{study, observed, groups};
  for (const Grid& grid : observed.get_grids()) builder.add(grid);
  return builder.build_tables();
}

}  // namespace driversweep::analysis
