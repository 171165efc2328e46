#pragma once

#include <span>
#include <vector>

#include "report/details.hpp"

namespace driversweep::report {

/// Every selected gene once, in the order of `details`.
[[nodiscard]] Genes collect_selected_genes(const Study& study, std::span<const PointDetail> details);

/// Returns the table `runs` for the gene search, sorted by gene: `length` consecutive points, starting at id `first`,
/// contain `gene`. `details` correspond to a prefix of `points`.
[[nodiscard]] Tables make_gene_search_tables(const Study& study, std::span<const Point> points,
                                             std::span<const PointDetail> details);

/// The interactions that lie within a module or pair of any of `details`.
[[nodiscard]] std::vector<Edge> find_intragroup_edges(const Network& network,
                                                      std::span<const PointDetail* const> details);

/// `arc_weights` lists all arcs a -> b, then all arcs b -> a. Each edge's weight is the maximum of its two arcs.
[[nodiscard]] Table make_edge_table(std::span<const Edge> edges, std::span<const double> arc_weights = {});

}  // namespace driversweep::report
