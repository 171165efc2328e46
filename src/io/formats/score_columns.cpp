#include "io/formats/score_columns.hpp"

#include <algorithm>
#include <string>

#include "io/text/text.hpp"

namespace driversweep::io {

ScoreKind classify_score_column(std::string_view column_name) {
  const std::string text = to_lower_case(column_name);
  const auto has_substring = [&](std::string_view substrings) {
    return std::ranges::any_of(split_tokens(substrings),
                               [&](std::string_view substring) { return text.contains(substring); });
  };
  const auto tokens = split_tokens(text, " ._-()");
  const auto has_token = [&](std::string_view token_list) {
    return std::ranges::any_of(tokens, [&](std::string_view token) { return is_in_token_list(token, token_list); });
  };
  // dNdScv and MutSig name their tests pglobal, qmis, pCV and so on.
  const auto is_p_value_token = [](std::string_view token) {
    return (token.starts_with('p') || token.starts_with('q')) &&
           (token.size() == 1 ||
            is_in_token_list(token.substr(1),
                             "adj adjust global globalpos allsubs mis trunc non spl ind indpos sub subpos cv cl fn"));
  };
  if (has_substring("log")) return ScoreKind::score;
  if (has_substring("pval qval fdr bonferroni") || has_token("fwer adjp") ||
      std::ranges::any_of(tokens, is_p_value_token))
    return ScoreKind::p_value;
  if (has_token("cost costs distance dist dissimilarity rank ranking evalue penalty")) return ScoreKind::cost;
  return has_substring("score heat freq weight confidence posterior probability") ? ScoreKind::score
                                                                                  : ScoreKind::unknown;
}

}  // namespace driversweep::io
