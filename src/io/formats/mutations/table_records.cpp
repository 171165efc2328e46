#include "io/formats/mutations/table_records.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <tuple>

namespace driversweep::io {

void parse_coordinates(const Input& input, const TableColumns& columns, Mutation& record) {
  record.position = parse_position(input[columns.position]);
  record.codon = parse_codon(input[columns.protein_change]);
  std::string_view reference = get_table_cell(input, columns, columns.reference, "REF_ALLELE");
  // VEP names a variant without an id "17_7675088_C/T".
  if (reference.size() > 1 && reference.contains('/'))
    reference = reference.substr(0, reference.find('/')).substr(reference.rfind('_', reference.find('/')) + 1);
  record.reference_allele = parse_base(reference);
  const std::string_view alternate = input[columns.alternate];
  const bool is_reference = alternate.size() == 1 ? reference.size() == 1 && alternate.front() == reference.front()
                                                  : alternate.empty() || alternate == reference;
  record.alternate_allele = parse_base(is_reference ? input[columns.first_allele] : alternate);
}

void merge_transcript_records(std::vector<Mutation>& records, std::size_t first_index) {
  using enum VariantClass;
  static constexpr std::array severity_order{splice_site, nonsense, frameshift, nonstop, start_loss,
                                             in_frame,    missense, unknown,    silent};
  const auto get_locus = [](const Mutation& record) {
    return std::tuple{record.gene, record.chromosome, record.position, record.alternate_allele};
  };
  auto file_records = records | std::views::drop(first_index);
  std::ranges::sort(file_records, {}, [&](const Mutation& record) {
    return std::tuple{get_locus(record), std::ranges::find(severity_order, record.variant_class),
                      record.codon - 1};  // Codon 0 sorts last.
  });
  const auto is_same_mutation = [&](const Mutation& a, const Mutation& b) {
    return a.position != 0 && get_locus(a) == get_locus(b);
  };
  records.erase(std::ranges::unique(file_records, is_same_mutation).begin(), records.end());
}

}  // namespace driversweep::io
