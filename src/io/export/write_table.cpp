#include "io/export/write_table.hpp"

#include <cmath>
#include <format>
#include <ostream>

#include "core/format.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::io {
namespace {

void append_value(std::string& text, std::int64_t value, const GeneNames& /*genes*/) {
  if (value != missing_integer) text += std::to_string(value);
}

void append_value(std::string& text, double value, const GeneNames& /*genes*/) {
  if (!std::isnan(value)) append_real(text, value);
}

void append_value(std::string& text, const std::string& value, const GeneNames& /*genes*/) { text += value; }

void append_value(std::string& text, const Genes& value, const GeneNames& genes) { text += genes.join_names(value); }

/// Escapes the last field of `text`, which begins at `start`, so that a spreadsheet displays it as one text cell.
void escape_field(std::string& text, std::size_t start) {
  if (start == text.size()) return;
  if (std::string_view{"=+-@\t\r"}.find(text[start]) != std::string_view::npos) text.insert(start, 1, '\'');
  const auto needs_quotes = [](char character) {
    return character == '\t' || character == '\n' || character == '\r' || character == '"';
  };
  if (std::ranges::none_of(std::string_view{text}.substr(start), needs_quotes)) return;
  const std::string field = text.substr(start);
  text.resize(start);
  text += '"';
  for (const char character : field) text.append(character == '"' ? 2 : 1, character);
  text += '"';
}

template <class T>
void append_field(std::string& text, const T& value, const GeneNames& genes) {
  const std::size_t start = text.size();
  append_value(text, value, genes);
  if constexpr (!std::is_arithmetic_v<T>) escape_field(text, start);
  text += '\t';
}

std::string format_row_description(const Table& table, std::size_t row) {
  std::string description;
  for (const Column& column : table.get_columns()) {
    if (std::holds_alternative<std::vector<Genes>>(column.values)) continue;
    if (const std::string value = format_cell(column.at(row)); !value.empty())
      description += std::format("{}{}={}", description.empty() ? "" : "; ", column.name, value);
  }
  return description;
}

std::string format_set_name(const Table& table, std::size_t row, std::size_t row_offset) {
  const std::string source_label = table.find(schema::point)
                                       ? std::format("point{}", table.get_cells(schema::point)[row])
                                       : std::format("row{}", row_offset + row + 1);
  const bool is_pair_table = table.find("rank") != nullptr;
  return std::format("{}_{}_{}{}", table.get_cells(schema::method)[row], source_label,
                     is_pair_table ? "pair" : "module", table.get_integers(is_pair_table ? "rank" : "module")[row]);
}

}  // namespace

std::string format_cell(const Cell& cell, const GeneNames& genes) {
  std::string text;
  std::visit([&](const auto& value) { append_value(text, value, genes); }, cell);
  return text;
}

void write_tsv(std::ostream& out, const Table& table, const GeneNames& genes, bool include_header) {
  if (table.get_columns().empty()) return;
  constexpr std::size_t buffer_bytes = 1 << 16;
  std::string text;
  if (include_header) {
    for (const Column& column : table.get_columns()) append_field(text, column.name, genes);
    text.back() = '\n';
  }
  for (std::size_t row = 0, row_count = table.get_row_count(); row < row_count; ++row) {
    for (const Column& column : table.get_columns())
      std::visit([&](const auto& values) { append_field(text, values[row], genes); }, column.values);
    text.back() = '\n';
    if (text.size() < buffer_bytes) continue;
    out << text;
    text.clear();
  }
  out << text;
}

void write_gmt(std::ostream& out, const Table& table, const GeneNames& genes, std::size_t row_offset) {
  for (std::size_t row = 0; row < table.get_row_count(); ++row) {
    std::string line;
    append_field(line, format_set_name(table, row, row_offset), genes);
    append_field(line, format_row_description(table, row), genes);
    for (const GeneId gene : table.get_gene_lists("genes")[row]) append_field(line, genes[gene], genes);
    line.back() = '\n';
    out << line;
  }
}

}  // namespace driversweep::io
