#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace driversweep::graph {

using Vertex = std::uint32_t;

struct Link {
  Vertex source;
  Vertex target;
};

/// A sparse directed graph, stored as adjacency lists.
class ListGraph {
 public:
  using Iterator = const Vertex*;

  /// Reuses the allocated memory.
  void assign(std::size_t vertex_count, std::span<const Link> links) {
    offsets_.assign(vertex_count + 1, 0);
    targets_.resize(links.size());
    for (const Link& link : links) ++offsets_[link.source];
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    for (const Link& link : links) targets_[--offsets_[link.source]] = link.target;
  }

  [[nodiscard]] std::size_t get_vertex_count() const { return offsets_.size() - 1; }
  [[nodiscard]] Iterator begin(Vertex source) const { return targets_.data() + offsets_[source]; }
  [[nodiscard]] Iterator end(Vertex source) const { return begin(source + 1); }

  [[nodiscard]] ListGraph make_reversed_graph() const {
    std::vector<Link> links;
    links.reserve(targets_.size());
    for (Vertex source = 0; source < get_vertex_count(); ++source)
      for (Iterator target = begin(source); target != end(source); ++target) links.push_back({*target, source});
    ListGraph result;
    result.assign(get_vertex_count(), links);
    return result;
  }

 private:
  std::vector<std::uint32_t> offsets_{0};
  std::vector<Vertex> targets_;
};

/// A dense directed graph, stored as an adjacency bit matrix.
class BitGraph {
 public:
  /// Iterates over the set bits of a row. Every row ends with a sentinel bit.
  class Iterator {
   public:
    Iterator(const std::uint64_t* row, Vertex first_target)
        : row_{row},
          word_index_{first_target / 64},
          bits_{row[word_index_] & (~std::uint64_t{0} << (first_target % 64))} {
      skip_empty_words();
    }

    Vertex operator*() const { return word_index_ * 64 + static_cast<Vertex>(std::countr_zero(bits_)); }
    Iterator& operator++() {
      bits_ &= bits_ - 1;
      skip_empty_words();
      return *this;
    }
    bool operator==(const Iterator& other) const { return word_index_ == other.word_index_ && bits_ == other.bits_; }

   private:
    void skip_empty_words() {
      while (bits_ == 0) bits_ = row_[++word_index_];
    }

    const std::uint64_t* row_;
    Vertex word_index_;
    std::uint64_t bits_;
  };

  explicit BitGraph(std::size_t vertex_count)
      : vertex_count_{static_cast<Vertex>(vertex_count)},
        words_per_row_{vertex_count / 64 + 1},
        bits_(vertex_count * words_per_row_) {
    for (Vertex source = 0; source < vertex_count_; ++source) add_link({source, vertex_count_});
  }

  void add_link(Link link) {
    bits_[link.source * words_per_row_ + link.target / 64] |= std::uint64_t{1} << (link.target % 64);
  }

  [[nodiscard]] std::size_t get_vertex_count() const { return vertex_count_; }
  [[nodiscard]] Iterator begin(Vertex source) const { return {bits_.data() + source * words_per_row_, 0}; }
  [[nodiscard]] Iterator end(Vertex source) const { return {bits_.data() + source * words_per_row_, vertex_count_}; }

  [[nodiscard]] BitGraph make_reversed_graph() const {
    BitGraph result{vertex_count_};
    for (Vertex source = 0; source < vertex_count_; ++source)
      for (Iterator target = begin(source), last = end(source); target != last; ++target)
        result.add_link({*target, source});
    return result;
  }

 private:
  Vertex vertex_count_;
  std::size_t words_per_row_;
  std::vector<std::uint64_t> bits_;
};

template <class Graph>
void for_each_target(const Graph& graph, Vertex source, auto visit) {
  for (auto target = graph.begin(source), last = graph.end(source); target != last; ++target) visit(*target);
}

}  // namespace driversweep::graph
