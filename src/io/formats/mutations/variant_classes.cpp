#include "io/formats/mutations/variant_classes.hpp"

#include <algorithm>
#include <array>

#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

struct ConsequenceTerms {
  Consequence consequence;
  std::string_view synonym_keys;
};

/// In descending order of severity, as Ensembl ranks consequences.
constexpr auto consequence_terms = [] {
  using enum VariantClass;
  return std::to_array<ConsequenceTerms>({
      {{"splicesite", splice_site, true},
       "spliceacceptorvariant splicedonorvariant spliceacceptor splicedonor splicing splice splicesiteacceptor "
       "splicesitedonor essentialsplice splicesitesnp splicesitedel splicesiteins splicesitemutation "
       "transcriptablation exonlossvariant"},
      {{"nonsensemutation", nonsense, true},
       "stopgained stopgain stopgainsnv nonsense substitutionnonsense truncating truncatingmutation"},
      {{"frameshiftdel", frameshift, true}, "frameshiftdeletion deletionframeshift frameshifttruncation"},
      {{"frameshiftins", frameshift, true}, "frameshiftinsertion insertionframeshift frameshiftelongation"},
      {{"frameshift", frameshift, true},
       "frameshiftvariant frameshiftsubstitution frameshiftblocksubstitution complexframeshift frameshiftindel "
       "frameshiftmutation"},
      {{"nonstopmutation", nonstop, true}, "stoplost stoploss stoplosssnv nonstop nonstopextension readthrough"},
      {{"stopcodondel", nonstop, true}, ""},
      {{"stopcodonins", nonstop, true}, ""},
      {{"translationstartsite", start_loss, true}, "startlost startloss initiatorcodonvariant"},
      {{"startcodonsnp", start_loss, true}, "startcodondnp startcodononp"},
      {{"startcodondel", start_loss, true}, ""},
      {{"startcodonins", start_loss, true}, ""},
      {{"inframeins", in_frame, true},
       "inframeinsertion disruptiveinframeinsertion conservativeinframeinsertion nonframeshiftinsertion "
       "insertioninframe codoninsertion codonchangepluscodoninsertion"},
      {{"inframedel", in_frame, true},
       "inframedeletion disruptiveinframedeletion conservativeinframedeletion nonframeshiftdeletion deletioninframe "
       "complexdeletioninframe codondeletion codonchangepluscodondeletion"},
      {{"inframe", in_frame, true},
       "inframeindel inframevariant inframemutation proteinalteringvariant nonframeshiftsubstitution "
       "nonframeshiftblocksubstitution complexinsertioninframe"},
      {{"missensemutation", missense, true},
       "missensevariant missense nonsynonymoussnv nonsynonymous nonsynonymouscoding substitutionmissense "
       "complexcompoundsubstitution rareaminoacidvariant"},
      {{"multihit", unknown, true}, ""},
      {{"silent", silent, false},
       "synonymousvariant synonymous synonymoussnv synonymouscoding synonymousstop substitutioncodingsilent "
       "stopretainedvariant startretainedvariant silentmutation"},
      {{"spliceregion", unknown, false},
       "spliceregionvariant splicedonor5thbasevariant splicedonorregionvariant splicepolypyrimidinetractvariant "
       "splicesiteregion"},
      {{"denovostartinframe", unknown, false}, ""},
      {{"denovostartoutofframe", unknown, false}, ""},
      {{"5utr", unknown, false},
       "5primeutrvariant 5primeutrprematurestartcodongainvariant utr5 utr5prime fiveprimeutr"},
      {{"3utr", unknown, false}, "3primeutrvariant utr3 utr3prime threeprimeutr"},
      {{"rna", unknown, false},
       "noncodingtranscriptexonvariant noncodingexonvariant maturemirnavariant exonvariant ncrnaexonic ncrnasplicing "
       "ncrnaintronic ncrna"},
      {{"lincrna", unknown, false}, ""},
      {{"intron", unknown, false}, "intronvariant intronic intragenicvariant"},
      {{"5flank", unknown, false}, "upstreamgenevariant upstream fiveprimeflank"},
      {{"3flank", unknown, false}, "downstreamgenevariant downstream threeprimeflank"},
      {{"igr", unknown, false},
       "intergenicvariant intergenicregion intergenic regulatoryregionvariant tfbindingsitevariant"},
      {{"targetedregion", unknown, false},
       "codingsequencevariant incompleteterminalcodonvariant nmdtranscriptvariant noncodingtranscriptvariant "
       "codingtranscriptvariant sequencefeature structuralinteractionvariant proteinproteincontact"},
      {{"fusion", unknown, false}, ""},
  });
}();

}  // namespace

std::optional<Consequence> parse_consequence(std::string_view text) {
  const auto* most_severe = consequence_terms.end();
  for (const std::string_view term : split_tokens(text, "&,;|+")) {
    const std::string key = to_column_key(term);
    most_severe = std::find_if(consequence_terms.begin(), most_severe, [&](const ConsequenceTerms& terms) {
      return key == terms.consequence.maf_key || is_in_token_list(key, terms.synonym_keys);
    });
  }
  if (most_severe == consequence_terms.end()) return std::nullopt;
  Consequence consequence = most_severe->consequence;
  consequence.severity_rank = static_cast<std::uint8_t>(most_severe - consequence_terms.begin());
  return consequence;
}

std::string_view classify_protein_change(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  if (text.empty()) return {};
  const bool has_prefix = text.starts_with("p.");
  if (has_prefix) text.remove_prefix(text.starts_with("p.(") ? 3 : 2);
  if (has_prefix && text.ends_with(')')) text.remove_suffix(1);
  const std::size_t position_start = text.find_first_of(digits);
  const std::size_t position_end = text.find_first_not_of(digits, position_start);
  if (position_end == std::string_view::npos) return {};
  const std::string_view reference = text.substr(0, position_start);
  const std::string_view change = text.substr(position_end);
  const bool is_amino_acid =
      reference.size() == 1 && std::string_view{"ACDEFGHIKLMNPQRSTVWXY*"}.contains(reference.front());
  if (!has_prefix && !is_amino_acid) return {};
  if (change.contains("splice")) return "Splice_Site";
  if (change == "=" || change == reference) return "Silent";
  if (change.contains("ext") || reference == "*" || reference == "Ter") return "Nonstop_Mutation";
  if (change.contains("fs")) return "Frame_Shift";
  if (text.starts_with("M1") || text.starts_with("Met1"))
    if (position_end == position_start + 1) return "Translation_Start_Site";
  if (change.ends_with('*') || change.ends_with("Ter") || change == "X") return "Nonsense_Mutation";
  if (change.contains("del") || change.contains("ins") || change.contains("dup") || change.contains('>'))
    return "In_Frame";
  const bool is_substitution =
      change.front() >= 'A' && change.front() <= 'Z' && (change.size() == 1 || (has_prefix && change.size() == 3));
  return is_substitution ? "Missense_Mutation" : "";
}

}  // namespace driversweep::io
