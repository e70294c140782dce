# Fits each model of a JSON file to simulated judgments, and writes R's answers as JSON. The stored ones came from
#   Rscript many_factors.R many_factors_models.json many_factors_answers.json
suppressMessages({ library(lmerTest); library(ordinal); library(jsonlite) })
paths <- commandArgs(TRUE)

fit_model <- function(model) {
  data <- read.csv(paste0(model$data, ".csv"))
  groups <- intersect(c("Speaker", "Set", "Predicate", "Name", "Region", "Town"), names(data))
  data[groups] <- lapply(data[groups], factor)
  data$Rating <- ordered(data$Rating)
  formula <- as.formula(model$formula)
  switch(model$family,
    gaussian = lmer(formula, data, REML = model$reml, control = lmerControl("bobyqa")),
    binomial = glmer(formula, data, binomial, control = glmerControl("bobyqa", tolPwrss = 1e-13)),
    ordinal = clmm(formula, data = data)
  )
}

answer <- function(model) {
  fit <- fit_model(model)
  table <- coef(summary(fit))
  found <- list(
    log_likelihood = as.numeric(logLik(fit)),
    estimate = as.list(table[, "Estimate"]),
    se = as.list(table[, "Std. Error"]),
    sd = lapply(VarCorr(fit), function(block) as.list(attr(block, "stddev"))),
    first_level = lapply(ranef(fit), function(effects) as.list(effects[1, , drop = FALSE]))
  )
  if (model$family == "binomial" && isSingular(fit)) {  # Take the variances as known, as lme4 does from 2.0 on.
    found$se <- as.list(sqrt(diag(vcov(fit, use.hessian = FALSE))))
  }
  if (model$family == "gaussian") {
    found$df <- as.list(table[, "df"])
    found$residual_sd <- sigma(fit)
  }
  found
}

write_json(lapply(read_json(paths[1]), answer), paths[2], auto_unbox = TRUE, digits = 6, pretty = TRUE)
