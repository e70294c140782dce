# What lme4, lmerTest, ordinal and emmeans make of the simulated answers in emmeans.csv.
# In this folder: Rscript emmeans.R > emmeans.json. Names of cases after the script's run only those.
suppressMessages({library(lmerTest); library(ordinal); library(emmeans)})
emm_options(lmer.df = "satterthwaite", msg.interaction = FALSE)
whole <- read.csv("emmeans.csv", stringsAsFactors = TRUE)
whole[c("Speaker", "Set")] <- lapply(whole[c("Speaker", "Set")], factor)
codings <- list(treatment = contr.treatment, sum = contr.sum, "half-sum" = function(x) contr.sum(x) / 2,
                helmert = contr.helmert)

fit <- function(formula, family, d, reml = FALSE) {
  formula <- as.formula(formula)
  switch(family,
    gaussian = eval(bquote(lmer(.(formula), d, REML = reml, control = lmerControl("bobyqa")))),
    binomial = glmer(formula, d, binomial, control = glmerControl("bobyqa", tolPwrss = 1e-10)),
    ordinal = do.call(clmm, list(formula, data = d)))
}

likelihood_ratio <- function(large, small) {
  pchisq(2 * c(large - small), attr(large, "df") - attr(small, "df"), lower.tail = FALSE)
}

numbers <- function(grid, columns, ...) {
  table <- as.data.frame(summary(grid, infer = TRUE, ...))
  picked <- lapply(columns, function(names) table[[intersect(names, names(table))[1]]])
  Filter(function(column) !is.null(column) && !any(is.infinite(column)), picked)
}
value <- list(estimate = c("emmean", "estimate", "prob", "response", "odds.ratio", "ratio"),
              lower = c("lower.CL", "asymp.LCL"), upper = c("upper.CL", "asymp.UCL"))
tested <- c(value, se = "SE", df = "df", p = "p.value")

case <- function(formula, family, means, coding = "treatment", reference = list(), reml = FALSE, others = character(),
                 without = "") {
  d <- whole[paste(whole$A, whole$B) != without, ]
  for (name in names(reference)) {
    rest <- setdiff(levels(d[[name]]), reference[[name]])
    d[[name]] <- factor(d[[name]], if (grepl("sum", coding)) c(rest, reference[[name]]) else c(reference[[name]], rest))
  }
  for (name in c("A", "B")) contrasts(d[[name]]) <- codings[[coding]](levels(d[[name]]))
  model <- fit(formula, family, d, reml)
  first <- if (reml) fit(formula, family, d) else model
  table <- coef(summary(model))
  # joint_tests averages a number over the values that it is given, so these lie close around its mean.
  near <- function(x, points) mean(x) + seq(-1, 1, length.out = points) * sd(x) / 500
  at <- list(Age = near(d$Age, if (grepl("poly", formula)) 3 else 2), Freq = near(d$Freq, 2))
  joint <- as.data.frame(joint_tests(model, at = at, data = d))
  list(
    formula = formula, family = family, coding = coding, reference = reference, reml = reml, without = without,
    log_likelihood = c(logLik(model)), estimate = as.list(table[, 1]), se = as.list(table[, 2]),
    joint = list(term = I(joint[[1]]), df = I(joint$df1), F = I(joint$F.ratio)),
    anova = if (family == "gaussian") as.list(setNames(anova(model)$DenDF, rownames(anova(model)))),
    means = lapply(means, function(request) {
      grid <- emmeans(model, as.formula(paste("~", request)), data = d)
      list(request = request, means = numbers(grid, tested), contrasts = lapply(numbers(pairs(grid), tested), I),
           responses = numbers(grid, value, type = "response"),
           ratios = lapply(numbers(pairs(grid), value, type = "response"), I))
    }),
    compared = lapply(if (length(others)) c(formula, others), function(text) {
      other <- if (text == formula) first else fit(text, family, d)
      p <- if (text != formula) likelihood_ratio(logLik(first), logLik(other))
      list(formula = text, aic = AIC(other), bic = BIC(other), p = p)
    })
  )
}

cases <- alist(
  linear = case("log(Time) ~ A * B + poly(Age, 2) + log(Freq) + (B | Speaker) + (1 | Set)", "gaussian",
                c("A", "A | B", "A * B"), reml = TRUE, reference = list(A = "mid"),
                others = "log(Time) ~ A + B + poly(Age, 2) + log(Freq) + (B | Speaker) + (1 | Set)"),
  helmert = case("scale(Time) ~ A * B + (1 | Speaker) + (scale(Age, scale = FALSE) || Set)", "gaussian", "B | A",
                 coding = "helmert"),
  numbers = case("Time ~ factor(Block) * Late + B * poly(Age, 2) + scale(log(Freq)) + (1 | Speaker) + (1 | Set)",
                 "gaussian", c("Block | Late", "Late", "B")),
  empty_cell = case("Time ~ A * B + (1 | Speaker) + (1 | Set)", "gaussian", c("A", "B | A"), without = "mid that"),
  logistic = case("Yes ~ A * B + B * scale(Age) + (1 | Speaker) + (1 | Set)", "binomial", c("A | B", "B"),
                  coding = "half-sum", reference = list(B = "gap"),
                  others = c("Yes ~ A + B + (1 | Speaker) + (1 | Set)", "Yes ~ A * B + B * scale(Age) + (1 | Speaker)")),
  ordinal = case("factor(Rating) ~ A * B + scale(Age) + (B | Speaker) + (1 | Set)", "ordinal", c("A | B", "A"),
                 coding = "sum", others = "factor(Rating) ~ A + B + (1 | Speaker) + (1 | Set)")
)
if (length(commandArgs(TRUE))) cases <- cases[commandArgs(TRUE)]
cat(jsonlite::toJSON(lapply(cases, eval), auto_unbox = TRUE, digits = I(7), na = "null", null = "null"), "\n")
