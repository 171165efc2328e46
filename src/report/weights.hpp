#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "driversweep/randomize/datasets.hpp"
#include "report/details.hpp"
#include "report/page_data.hpp"

namespace driversweep::report {

/// Computes the diffusion weights of the interactions within modules, and packs them by task. `max_gene_count` is
/// divided among the tasks, so that every task has weights for its small cuts.
class WeightPacker {
 public:
  /// `details` correspond to a prefix of `points`. The arguments must outlive this object.
  WeightPacker(const ReportInputs& inputs, std::span<const Point> points, std::span<const PointDetail> details,
               std::size_t max_gene_count);

  /// Packs all cuts of the tasks of the featured points.
  void pack_featured_tasks(PageData& page_data);
  /// Packs the other tasks, and adds a note on the points without weights.
  void pack_remaining_tasks(PageData& page_data);

 private:
  /// Computes weights for the points in `ranks` that have at most `max_gene_count` genes.
  void pack_task(std::span<const std::size_t> ranks, std::size_t max_gene_count, PageData& page_data);

  const ReportInputs& inputs_;
  std::span<const Point> points_;
  std::span<const PointDetail> details_;
  std::vector<std::vector<std::size_t>> ranks_by_task_;  ///< For each task, the ranks of its points that have modules.
  std::size_t remaining_gene_count_;
  std::size_t unweighted_point_count_ = 0;
  randomize::DatasetFactory dataset_factory_;
  std::map<const Method*, std::unique_ptr<Solver>> solvers_;
};

}  // namespace driversweep::report
