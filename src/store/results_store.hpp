#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "driversweep/core/method.hpp"
#include "store/catalog.hpp"
#include "store/table_deriver.hpp"

namespace driversweep::store {

struct StoreOptions {
  bool should_overwrite = false;  ///< If true, existing results and shards are discarded.
  std::uint32_t partition = 0;    ///< 1-based partition number of this run; 0 if unpartitioned.
};

/// A results file and its shards, locked by one run for appending.
class ResultsStore {
 public:
  /// Throws InputError if another run has locked `path`, or if its contents are incompatible with `run`. `study`, which
  /// `run` describes, and `methods` must outlive this object.
  ResultsStore(const std::filesystem::path& path, RunDescription run, const Study& study,
               std::span<const Method> methods, const StoreOptions& options);
  ~ResultsStore();

  [[nodiscard]] Catalog& get_catalog();

  /// Writes the run description on the first call, and `shard` unless it is empty. One other thread may call this
  /// concurrently with the other methods.
  void save_shard(Shard& shard);

  /// Call after saving this partition's shards. If no other partition is running, locks the entire store, reloads the
  /// catalog and returns true.
  [[nodiscard]] bool try_acquire_exclusive();

  /// True if the results file contains every task in the catalog and was written by an identical sweep.
  [[nodiscard]] bool is_up_to_date() const;
  /// Before merge(), merges the tasks that precede the catalog's first pending task.
  void merge_ready_tasks();
  /// Replaces the results file with one that contains all tasks in the catalog and the tables derived from them.
  void merge(const TableDeriver& derive_tables);
  /// Removes the temporary file of an unfinished merge. Another thread may call this before exiting the process.
  void discard_merge() const;
  /// Call after merge(), with no save in progress.
  void remove_shards();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driversweep::store
