#pragma once

#include <cstddef>
#include <vector>

#include "io/formats/mutations/table_columns.hpp"

// The mutation records of a table's rows.
namespace driversweep::io {

/// Sets the position, codon and alleles of `record` from the current row.
void parse_coordinates(const Input& input, const TableColumns& columns, Mutation& record);

/// Keeps the most severe record of each mutation in `records`, from index `first_index` on.
void merge_transcript_records(std::vector<Mutation>& records, std::size_t first_index);

}  // namespace driversweep::io
