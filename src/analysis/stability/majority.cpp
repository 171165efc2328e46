#include "analysis/stability/majority.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "core/module_order.hpp"
#include "driversweep/core/sparse_rows.hpp"

namespace driversweep::analysis {

namespace {

/// Traverses the implicit graph whose edges join genes that share a module in more than half of the results.
class MajorityGraph {
 public:
  MajorityGraph(std::span<const std::span<const Genes>> results, std::size_t gene_count)
      : majority_threshold_{results.size() / 2 + 1}, counters_(gene_count), is_assigned_(gene_count) {
    std::vector<std::uint32_t> module_counts(gene_count);
    for (const std::span<const Genes> modules : results)
      for (const Genes& module : modules)
        for (const GeneId gene : module) ++module_counts[to_index(gene)];
    for (std::size_t gene = 0; gene < gene_count; ++gene)
      is_assigned_[gene] = module_counts[gene] < majority_threshold_ ? 1 : 0;
    members_.entries.reserve(std::reduce(module_counts.begin(), module_counts.end(), std::size_t{0}));
    for (std::uint32_t result = 0; result < results.size(); ++result)
      for (const Genes& module : results[result]) add_module(module, result);
    modules_by_gene_ = members_.get_transpose(gene_count);
  }

  std::vector<Genes> find_components() {
    std::vector<Genes> components;
    for (std::size_t seed = 0; seed < is_assigned_.size(); ++seed) {
      if (is_assigned_[seed] != 0) continue;
      Genes component;
      assign_gene(to_gene_id(seed), component);
      for (std::size_t queue_index = 0; queue_index < component.size(); ++queue_index)
        assign_neighbours(component[queue_index], component);
      std::ranges::sort(component);
      if (component.size() > 1) components.push_back(std::move(component));
    }
    return components;
  }

 private:
  enum class ModuleId : std::uint32_t {};

  struct Module {
    std::uint32_t result;
    std::uint32_t entry_count;       ///< The length of its row of `members_` at the last compaction.
    std::uint32_t unassigned_count;  ///< The number of those genes that are still unassigned.
  };

  /// The number of results in which a gene shares a module with the current gene of assign_neighbours().
  struct CooccurrenceCounter {
    std::uint32_t round = 0;
    std::uint32_t last_result = 0;
    std::uint32_t count = 0;
  };

  /// Moves the unassigned `genes` to the front, and returns their count.
  [[nodiscard]] std::uint32_t compact_unassigned(std::span<GeneId> genes) const {
    std::uint32_t retained_count = 0;
    for (const GeneId gene : genes) {
      // Branchless compaction: always write, and advance only for an unassigned gene. A branch would be mispredicted.
      genes[retained_count] = gene;
      retained_count += 1U - is_assigned_[to_index(gene)];
    }
    return retained_count;
  }

  void add_module(const Genes& genes, std::uint32_t result) {
    const std::uint32_t offset = members_.offsets.back();
    members_.push_row(genes);
    const std::uint32_t retained_count = compact_unassigned(std::span{members_.entries}.subspan(offset));
    members_.offsets.back() = offset + retained_count;
    members_.entries.resize(offset + retained_count);
    modules_.push_back({result, retained_count, retained_count});
  }

  void assign_gene(GeneId gene, Genes& component) {
    is_assigned_[to_index(gene)] = 1;
    component.push_back(gene);
    for (const ModuleId module : modules_by_gene_[gene]) --modules_[to_index(module)].unassigned_count;
  }

  /// Removes assigned genes from module `id`, so that a large module is not scanned once per gene.
  std::span<const GeneId> get_unassigned_members(ModuleId id) {
    Module& module = modules_[to_index(id)];
    const auto entries = std::span{members_.entries}.subspan(members_.offsets[to_index(id)], module.entry_count);
    if (module.entry_count > module.unassigned_count) module.entry_count = compact_unassigned(entries);
    return entries.first(module.entry_count);
  }

  void assign_neighbours(GeneId gene, Genes& component) {
    const auto has_unassigned_genes = [&](ModuleId module) { return modules_[to_index(module)].unassigned_count > 0; };
    auto remaining_module_count =
        static_cast<std::size_t>(std::ranges::count_if(modules_by_gene_[gene], has_unassigned_genes));
    std::uint32_t max_count = 0;
    ++round_;
    for (const ModuleId module : modules_by_gene_[gene]) {
      if (max_count + remaining_module_count < majority_threshold_) return;
      if (!has_unassigned_genes(module)) continue;
      --remaining_module_count;
      const std::uint32_t result = modules_[to_index(module)].result;
      for (const GeneId other_gene : get_unassigned_members(module)) {
        CooccurrenceCounter& counter = counters_[to_index(other_gene)];
        // Modules of one result may overlap, but each result counts once.
        const std::uint32_t other_result_count =
            counter.count - static_cast<std::uint32_t>(counter.last_result == result);
        const std::uint32_t cooccurrence_count =
            1 + other_result_count * static_cast<std::uint32_t>(counter.round == round_);
        counter = {round_, result, cooccurrence_count};
        if (cooccurrence_count == majority_threshold_)
          assign_gene(other_gene, component);
        else
          max_count = std::max(max_count, cooccurrence_count);
      }
    }
  }

  std::size_t majority_threshold_;
  SparseRows<ModuleId, GeneId> members_;
  SparseRows<GeneId, ModuleId> modules_by_gene_;
  std::vector<Module> modules_;
  std::vector<CooccurrenceCounter> counters_;  ///< By gene.
  std::vector<std::uint8_t>
      is_assigned_;  ///< By gene. A gene in fewer than `majority_threshold_` modules starts as assigned.
  std::uint32_t round_ = 0;
};

}  // namespace

std::vector<Genes> find_majority_modules(std::span<const std::span<const Genes>> results, std::size_t gene_count) {
  std::vector<Genes> modules = MajorityGraph{results, gene_count}.find_components();
  std::ranges::sort(modules, compare_modules);
  return modules;
}

}  // namespace driversweep::analysis
