#include "methods/memcover/cover.hpp"

#include <algorithm>
#include <optional>
#include <queue>
#include <tuple>
#include <utility>

namespace driversweep::methods::memcover {
namespace {

class GreedyCover {
 public:
  GreedyCover(const Cohort& cohort, const CostModel& costs, const Genes& candidates, std::int64_t required_coverage)
      : cohort_{cohort},
        costs_{costs},
        genes_by_sample_{cohort.altered.get_transpose(cohort.get_sample_count())},
        remaining_coverage_(cohort.get_sample_count(), required_coverage),
        candidates_(cohort.get_gene_count()) {
    for (const GeneId gene : candidates) {
      candidates_[to_index(gene)] = {.is_available = true, .benefit = std::ssize(cohort.altered[gene])};
      queue_.push(make_queue_entry(gene));
    }
  }

  std::vector<Pick> select_genes() {
    std::vector<Pick> picks;
    while (const std::optional<GeneId> gene = pop_best_gene()) {
      const Candidate& candidate = candidates_[to_index(*gene)];
      if (candidate.benefit == 0 || (candidate.benefit == 1 && !candidate.module)) break;
      picks.push_back({*gene, candidate.module.value_or(modules_.size())});
      cover_samples(*gene);
      add_to_module(picks.back());
    }
    return picks;
  }

 private:
  struct Attachment {
    std::uint32_t module;
    double weight;  ///< Total weight of the gene's edges to the module.
  };

  struct Candidate {
    bool is_available = false;
    std::int64_t benefit = 0;
    std::int64_t cost = quantize_cost(1);
    std::optional<std::uint32_t> module{};  ///< The module that the gene would join; unset if it would seed a new one.
    std::vector<Attachment> attachments{};  ///< Sorted by module index.
  };

  struct Module {
    std::size_t size = 0;
    double weight = 0;
    Genes neighbours;
  };

  struct QueueEntry {
    std::int64_t benefit;
    std::int64_t cost;
    std::size_t alteration_count;
    GeneId gene;

    /// Priority is by higher benefit / cost, then higher `alteration_count`, then lower gene id.
    bool operator<(const QueueEntry& other) const {
      return std::tuple{benefit * other.cost, alteration_count, other.gene} <
             std::tuple{other.benefit * cost, other.alteration_count, gene};
    }
  };

  [[nodiscard]] QueueEntry make_queue_entry(GeneId gene) const {
    const Candidate& candidate = candidates_[to_index(gene)];
    return {candidate.benefit, candidate.cost, cohort_.altered[gene].size(), gene};
  }

  /// Benefits only decrease, so a stale entry is updated when it reaches the top. A cost change pushes a new entry.
  std::optional<GeneId> pop_best_gene() {
    while (!queue_.empty()) {
      const QueueEntry entry = queue_.top();
      queue_.pop();
      const Candidate& candidate = candidates_[to_index(entry.gene)];
      if (!candidate.is_available || candidate.cost != entry.cost) continue;
      if (candidate.benefit == entry.benefit) return entry.gene;
      queue_.push(make_queue_entry(entry.gene));
    }
    return std::nullopt;
  }

  void cover_samples(GeneId gene) {
    candidates_[to_index(gene)].is_available = false;
    for (const SampleId sample : cohort_.altered[gene])
      if (--remaining_coverage_[to_index(sample)] == 0)
        for (const GeneId other : genes_by_sample_[sample]) --candidates_[to_index(other)].benefit;
  }

  /// Returns the total weight of the edges from `gene` to `module`, and registers `gene` as its neighbour.
  double& get_attachment_weight(GeneId gene, std::uint32_t module) {
    std::vector<Attachment>& attachments = candidates_[to_index(gene)].attachments;
    auto iterator = std::ranges::lower_bound(attachments, module, {}, &Attachment::module);
    if (iterator == attachments.end() || iterator->module != module) {
      iterator = attachments.insert(iterator, {module, 0});
      modules_[module].neighbours.push_back(gene);
    }
    return iterator->weight;
  }

  void add_to_module(const Pick& pick) {
    if (pick.module == modules_.size()) modules_.emplace_back();
    Module& module = modules_[pick.module];
    ++module.size;
    module.weight += get_attachment_weight(pick.gene, pick.module);
    for (const auto& [neighbour, weight] : costs_.get_links(pick.gene))
      if (candidates_[to_index(neighbour)].is_available) get_attachment_weight(neighbour, pick.module) += weight;
    for (const GeneId neighbour : module.neighbours)
      if (candidates_[to_index(neighbour)].is_available) update_cost(neighbour, pick.module);
  }

  /// Assigns the module to `candidate` if it is eligible and has a lower cost, or an equal cost and a lower index.
  void evaluate_attachment(Candidate& candidate, const Attachment& attachment) const {
    const auto& [index, weight] = attachment;
    const Module& module = modules_[index];
    if (quantize_cost(weight / static_cast<double>(module.size) - costs_.get_threshold()) < 0) return;
    const std::int64_t cost = quantize_cost(costs_.compute_cost(module.size + 1, module.weight + weight) -
                                            costs_.compute_cost(module.size, module.weight));
    if (std::pair{cost, std::optional{index}} >= std::pair{candidate.cost, candidate.module}) return;
    candidate.cost = cost;
    candidate.module = index;
  }

  /// The other modules of `gene` are re-evaluated only if its best module was `extended_module`.
  void update_cost(GeneId gene, std::uint32_t extended_module) {
    Candidate& candidate = candidates_[to_index(gene)];
    const std::int64_t previous_cost = candidate.cost;
    if (candidate.module == extended_module) {
      candidate.cost = quantize_cost(1);
      candidate.module.reset();
      for (const Attachment& attachment : candidate.attachments) evaluate_attachment(candidate, attachment);
    } else {
      evaluate_attachment(candidate, {extended_module, get_attachment_weight(gene, extended_module)});
    }
    if (candidate.cost != previous_cost && candidate.cost > 0) queue_.push(make_queue_entry(gene));
  }

  const Cohort& cohort_;
  const CostModel& costs_;
  SparseRows<SampleId, GeneId> genes_by_sample_;
  std::vector<std::int64_t> remaining_coverage_;  ///< For each sample.
  std::vector<Candidate> candidates_;             ///< For each gene.
  std::vector<Module> modules_;
  std::priority_queue<QueueEntry> queue_;
};

}  // namespace

CostModel::CostModel(std::size_t gene_count, std::span<const Edge> edges, double threshold)
    : links_(gene_count), threshold_{threshold} {
  for (const auto& [a, b, weight] : edges) {
    links_[to_index(a)].push_back({b, weight});
    links_[to_index(b)].push_back({a, weight});
  }
}

std::vector<Pick> compute_greedy_cover(const Cohort& cohort, const CostModel& costs, const Genes& candidates,
                                       std::int64_t required_coverage) {
  return GreedyCover{cohort, costs, candidates, required_coverage}.select_genes();
}

std::vector<Genes> group_into_modules(std::span<const Pick> picks) {
  std::vector<Genes> modules;
  for (const auto& [gene, module] : picks) {
    if (module == modules.size()) modules.emplace_back();
    modules[module].push_back(gene);
  }
  for (Genes& module : modules) std::ranges::sort(module);
  return modules;
}

}  // namespace driversweep::methods::memcover
