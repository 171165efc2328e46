# Makes stratified 2 x 2 tables, and R's answers to them, for exact_odds_ratio_test.cpp:
#   Rscript tests/analysis/groups/r_answers.R > tests/analysis/groups/r_answers.inc
set.seed(11)

format_list <- function(...) paste0("{", paste(c(...), collapse = ", "), "}")

make_case <- function(stratum_count, stratum_size, log_odds_ratio) {
  stratum <- factor(rep(seq_len(stratum_count), each = stratum_size))
  burden <- rnorm(stratum_count)[stratum]
  in_group <- runif(length(stratum)) < plogis(burden)
  altered <- runif(length(stratum)) < plogis(burden - 1 + log_odds_ratio * in_group)
  counts <- table(factor(in_group, c(TRUE, FALSE)), factor(altered, c(TRUE, FALSE)), stratum)
  run_test <- function(alternative) mantelhaen.test(counts, exact = TRUE, alternative = alternative)
  test <- run_test("two.sided")
  strata <- apply(counts, 3, function(x) format_list(sum(x), sum(x[1, ]), sum(x[, 1]), x[1, 1]))
  regression <- coef(glm(altered ~ in_group + stratum, binomial))[["in_groupTRUE"]]
  format_list(format_list(strata), sprintf("%.12g", c(test$estimate, test$conf.int, run_test("greater")$p.value,
                                                      run_test("less")$p.value, exp(regression))))
}

cat("// Written by r_answers.R.\nconst std::vector<OddsRatioCase> odds_ratio_cases{\n")
for (case in mapply(make_case, c(2, 3, 12, 20, 4, 3), c(20, 15, 8, 3, 120, 200), c(0, 1.5, -1, 1, 0.4, -1.5)))
  writeLines(strwrap(paste0(case, ","), 118, indent = 4, exdent = 5))
cat("};\n")
