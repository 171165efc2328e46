# Makes fixtures with ties and censoring, and R's answers to them, for agreement_with_r_test.cpp:
#   Rscript tests/analysis/r_answers.R > tests/analysis/r_answers.inc
library(survival)
set.seed(7)

format_list <- function(...) paste0("{", paste(c(...), collapse = ", "), "}")
format_digits <- function(x) sprintf("%.15g", as.numeric(x))
format_numbers <- function(x) format_list(format_digits(x))
print_declaration <- function(type, name, cases) {
  cat(sprintf("const std::vector<%s> %s{\n", type, name))
  for (case in cases) writeLines(strwrap(paste0(case, ","), 118, indent = 4, exdent = 5))
  cat("};\n")
}

make_survival_case <- function(patient_count, distinct_times, effect, unit) {
  x <- round(rnorm(patient_count), 1)
  death <- ceiling(distinct_times * rexp(patient_count, 2 * exp(effect * x)))
  censoring <- sample(distinct_times, patient_count, replace = TRUE)
  data <- data.frame(time = pmin(death, censoring), event = death <= censoring, x = unit * (x + 5), high = x > 0.3)
  data <- data[order(data$time), ]
  test <- survdiff(Surv(time, event) ~ high, data)
  curve <- summary(survfit(Surv(time, event) ~ 1, data))
  format_list(format_numbers(data$time), format_numbers(data$event), format_numbers(data$x), format_numbers(data$high),
              format_digits(c(coef(coxph(Surv(time, event) ~ x, data)), test$chisq, test$exp[2])),
              format_numbers(curve$surv), format_numbers(curve$n.risk))
}

make_urn_case <- function(hits, population, marked, drawn) {
  table <- matrix(c(hits, marked - hits, drawn - hits, population - marked - drawn + hits), 2)
  format_numbers(c(hits, population, marked, drawn,
                   phyper(hits - 1, marked, population - marked, drawn, lower.tail = FALSE, log.p = TRUE),
                   fisher.test(table, alternative = "greater")$p.value))
}

# Ten burdens with as many samples each, so that the deciles are the burdens.
make_strata_case <- function(per_burden, effect, rarity) {
  burden <- rep(1:10, each = per_burden)
  has_type <- runif(length(burden)) < burden / 12 / rarity
  is_covered <- runif(length(burden)) < burden / 25 / rarity + effect * has_type
  table <- table(factor(is_covered, c(TRUE, FALSE)), factor(has_type, c(TRUE, FALSE)), burden)
  p <- sapply(c(FALSE, TRUE), function(exact) mantelhaen.test(table, alternative = "greater", exact = exact)$p.value)
  format_list(format_numbers(has_type), format_numbers(is_covered), format_digits(p))
}

cat("// Written by r_answers.R.\n")
print_declaration("SurvivalCase", "survival_cases",
        mapply(make_survival_case, c(14, 25, 40, 60), c(4, 6, 100, 10), c(0.5, -1, 0, 2), c(1, 1000, 0.001, 1)))
print_declaration("UrnCase", "urn_cases",
        mapply(make_urn_case, c(0, 1, 3, 5, 2, 8, 40, 48, 700, 900), c(10, 10, 10, 12, 500, 12, 3000, 7000, 3000, 3000),
               c(3, 3, 3, 9, 100, 10, 300, 400, 700, 1000), c(4, 4, 4, 7, 60, 10, 500, 100, 800, 2800)))
print_declaration("StrataCase", "strata_cases",
        mapply(make_strata_case, c(6, 8, 10, 12, 30), c(0, 0.4, -0.2, 0.1, 0.5), c(1, 1, 1, 1, 8)))
p <- c(0.04, 0.001, 0.04, 1, 0.5, 1e-30, 0.03, 0.9, 0.011)
print_declaration("AdjustmentCase", "adjustment_cases",
        sapply(c(9, 20), function(n) format_list(format_numbers(p), n, format_numbers(p.adjust(p, "BH", n)))))
