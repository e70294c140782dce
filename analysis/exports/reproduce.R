# Redoes a MiniJudge analysis. Put the judgments CSV beside this file and run it, or: Rscript this-file.R judgments.csv
# The models need the packages lme4, lmerTest and ordinal.
#
# Exact tests agree with MiniJudge's, to within simulation error where they are resampled. So do Myers' models, unless
# a condition is unanimous: R's estimates then run off to infinity, and MiniJudge's come from weak priors. On very
# few judgments lme4 can also stop short, with a lower log likelihood.
#
# It also fits the plain maximum-likelihood model that stands beside each headline, which can take R many minutes. Where
# the likelihood is nearly flat, or the fit is singular, R's standard errors can differ a little or be missing.
#
# The headline model is not refitted, as lme4 and ordinal lack its weak priors. It also uses a t test where they use z,
# so their p values are usually smaller, and too small in a small study.
#
# Its p values are not corrected for several tests. It leaves out the tests within one group or part that stand under a
# verdict, and the tables of missing answers, response times and further questions.
#---

file <- if (length(commandArgs(TRUE))) commandArgs(TRUE)[1] else default_file
data <- read.csv(file, colClasses = "character", check.names = FALSE, encoding = "UTF-8", na.strings = character())
as_typed <- function(text) sub("^'('*[-=+@\t\r\n\uff1d\uff0b\uff0d\uff20])", "\\1", text)
names(data) <- c("participant", as_typed(names(data)[-1]))  # The first name may carry a byte-order mark.
data[] <- lapply(data, as_typed)
everyone <- data[data$exclusion == "" & data$response != "", ]
counted <- identical(participants, NA) | data$participant %in% participants
answered <- data[counted & data$role != "practice" & data$response != "", ]

rows_where <- function(rows, where) {
  for (column in where) rows <- rows[rows[[column$name]] %in% column$levels, ]
  rows
}

# The answers on one scale, as numbers and z-scores. An option is set against the rest, and a rival against the predicted sentence.
answers <- function(where, reading = "numbers", option = NULL, rival = NULL, chosen = NULL) {
  rows <- rows_where(answered, where)
  if (!is.null(rival)) rows <- rows[rows[[chosen]] %in% c(1, rival), ]
  if (reading == "labels" && is.null(option)) return(rows)
  rows$response <- switch(reading, numbers = as.numeric(rows$response), logs = log(as.numeric(rows$response)),
                          labels = as.numeric(rows$response == option))
  # A sentence that serves two contrasts has two rows, but counts once in a z-score.
  trial <- c("participant", "order", "response")
  once <- rows[!duplicated(rows[trial]) | duplicated(rows[c(trial, "contrast")]) | rows$order == "", ]
  by_person <- function(summary) as.vector(tapply(once$response, once$participant, summary)[rows$participant])
  rows$z <- (rows$response - by_person(mean)) / by_person(sd)
  rows$z[!is.finite(rows$z)] <- 0  # someone who gave one rating throughout
  rows
}

set.seed(2009)
draws <- 20000
comparison <- data.frame()
compare <- function(contrast, what, in_r, in_minijudge) {
  comparison <<- rbind(comparison, data.frame(contrast, what, R = in_r, MiniJudge = as.numeric(in_minijudge)))
}

# Helmert contrasts with mean square 1, a row each. Two levels give +1 and -1.
level_codes <- function(n) {
  codes <- t(contr.helmert(n)[n:1, (n - 1):1, drop = FALSE])
  codes / sqrt(rowMeans(codes^2))
}
term_codes <- function(shape, term) {
  parts <- lapply(seq_along(shape), function(f) if (f %in% term) level_codes(shape[f]) else matrix(1, 1, shape[f]))
  Reduce(kronecker, parts, matrix(1))
}
combination <- function(levels, shape, factors) {
  1 + Reduce(function(index, f) index * shape[f] + levels[[f]] - 1, factors, 0 * levels$rows)
}

sign_flip <- function(scores) {
  observed <- sum(colSums(scores)^2) * (1 - 1e-7) - 1e-18
  sums <- 0
  chances <- 1
  for (score in if (ncol(scores) == 1) scores) {
    both <- c(sums - score, sums + score)
    key <- round(both, 10)
    chances <- as.vector(rowsum(c(chances, chances) / 2, match(key, unique(key))))
    sums <- both[!duplicated(key)]
    if (length(sums) > 2e5) break
  }
  if (ncol(scores) == 1 && length(sums) <= 2e5) return(sum(chances[sums^2 >= observed]))
  signs <- if (2^nrow(scores) <= draws) as.matrix(expand.grid(rep(list(c(-1, 1)), nrow(scores)))) else
    matrix(sample(c(-1, 1), draws * nrow(scores), TRUE), draws)
  mean(rowSums((signs %*% scores)^2) >= observed)
}

permutation <- function(scores, group, stratum, weights) {
  sizes <- tabulate(group)
  simple <- nrow(weights) == 1 && ncol(scores) == 1 && length(sizes) == 2 * length(unique(stratum))
  statistic <- function(scores) {
    means <- rowsum(scores, group) / sizes
    if (simple) return(sum((weights %*% means)^2))
    spread <- rowSums(rowsum(scores^2, group) / sizes - means^2)
    errors <- ifelse(sizes > 1, spread / pmax(sizes - 1, 1), sum(spread * sizes) / max(sum(sizes - 1), 1))
    sum((weights %*% means)^2) / (sum(errors * colSums(weights^2)) + 1e-6 * var(as.vector(scores)) + 1e-300)
  }
  shuffled <- function() ave(seq_along(group), stratum, FUN = function(units) units[sample.int(length(units))])
  mean(replicate(draws, statistic(scores[shuffled(), , drop = FALSE])) >= statistic(scores) * (1 - 1e-7) - 1e-12)
}

conditional <- function(yes, totals, code) {
  shifts <- -min(totals):min(totals)
  weights <- sapply(shifts, function(k) exp(sum(lchoose(totals, yes + k * code) - lchoose(totals, yes))))
  if (sum(weights > 0) == 1) return(NA)
  expected <- weighted.mean(shifts, weights)
  sum(weights[abs(shifts - expected) >= abs(expected) - 1e-9]) / sum(weights)
}

exact_test <- function(rows, levels, shape, term, unit, between) {
  within <- setdiff(seq_along(shape), between)
  id <- factor(rows[[unit]])
  means <- tapply(rows$Judgment, list(id, factor(combination(levels, shape, within), 1:prod(shape[within]))), mean)
  group <- as.vector(tapply(combination(levels, shape, between), id, max))
  kept <- complete.cases(means)
  if (any(tapply(kept, group, mean) <= 0.5)) kept[] <- TRUE
  used <- kept[id]
  sentence <- paste(rows[[setdiff(c("participant", "set"), unit)]], combination(levels, shape, seq_along(shape)))
  list_size <- tapply(ave(which(used), sentence[used], FUN = length), id[used], max)[kept]
  means <- means[kept, , drop = FALSE]
  group <- group[kept]
  weight <- as.vector(1 / list_size / ave(1 / list_size, group, FUN = sum))

  inner <- term_codes(shape[within], which(within %in% term)) / ncol(means)
  even <- if (length(term)) 0 else 0.5
  if (anyNA(means)) {  # A gap gets what would be expected without the effect.
    expected <- colMeans(means, na.rm = TRUE)
    if (any(inner < 0) || even) expected <- expected - t(inner) %*% solve(inner %*% t(inner), inner %*% (expected - even))
    departures <- (t(means) - as.vector(expected)) / colMeans(!is.na(means))
    means <- t(as.vector(expected) + ifelse(is.na(departures), 0, departures))
  }
  scores <- means %*% t(inner) - even
  grouped <- intersect(term, between)
  if (!length(grouped)) return(sign_flip(scores * weight))
  outer <- term_codes(shape[between], which(between %in% term))
  if (binary && nrow(rows) == nrow(scores) && all(shape == 2) && length(shape) <= 2) {
    yes <- as.vector(rowsum(scores, group))
    totals <- tabulate(group)
    return(if (length(shape) == 1) fisher.test(cbind(yes, totals - yes))$p.value else conditional(yes, totals, outer[1, ]))
  }
  others <- if (length(grouped) == 1) setdiff(between, grouped) else integer()
  permutation(scores, group, as.vector(tapply(combination(levels, shape, others), id, max))[kept], outer)
}

# Too many different ratings become the two extremes, and nine quantile bins between them.
categories <- function(ratings) {
  if (length(unique(ratings)) <= 11) return(ordered(ratings))
  inner <- sort(ratings[ratings > min(ratings) & ratings < max(ratings)])
  cuts <- inner[((length(inner) - 1) * (1:8)) %/% 9 + 1]
  bins <- findInterval(ratings, cuts, left.open = TRUE)
  ordered(ifelse(ratings == min(ratings), -1, ifelse(ratings == max(ratings), 9, bins)))
}

refit <- function(fixed, random, table, family) {
  formula <- reformulate(c(fixed, random), "Judgment")
  cat("\n", deparse1(formula), "\n")
  tryCatch({
    model <- switch(family,
      binomial = lme4::glmer(formula, table, binomial,
                             control = lme4::glmerControl("bobyqa", tolPwrss = 1e-9, optCtrl = list(maxfun = 1e6))),
      ordinal = ordinal::clmm(formula, data = transform(table, Judgment = categories(Rating))),
      linear = lmerTest::lmer(formula, table, REML = FALSE, control = lme4::lmerControl("bobyqa")))
    print(coef(summary(model)))
    model
  }, error = function(error) { message("R can't fit this model: ", conditionMessage(error)); NULL })
}

# As lme4 2.0 does, whichever version is installed: a singular or large logistic fit takes its variances as known.
covariance_of <- function(model) {
  if (!binary) return(vcov(model))
  known <- lme4::isSingular(model, 1e-3) || attr(logLik(model), "df") >= 20 || nobs(model) >= 10000
  as.matrix(suppressWarnings(vcov(model, use.hessian = !known)))
}

plain_model <- function(name, table, columns, plain) {
  cat("\nThe plain maximum-likelihood model\n")
  random <- unlist(lapply(plain$random, function(effects) {
    slopes <- unlist(columns[setdiff(effects$terms, "1")])
    group <- if (effects$unit == "speakers") "Speaker" else "Set"
    blocks <- if (effects$correlated) paste(c("1", slopes), collapse = " + ") else c("1", sprintf("0 + %s", slopes))
    sprintf("(%s | %s)", blocks, group)
  }))
  model <- refit(c("1", unlist(columns)), random, table, if (binary) "binomial" else "ordinal")
  if (is.null(model)) return(invisible())
  compare(name, "plain log likelihood", as.numeric(logLik(model)), plain$log_likelihood)

  estimates <- if (binary) lme4::fixef(model) else coef(model)
  covariance <- tryCatch(covariance_of(model), error = function(error) NULL)
  tested <- c(if (compares) list(preference = "(Intercept)"), columns)
  for (index in seq_along(tested)) {
    own <- tested[[index]]
    label <- names(tested)[index]
    factors <- if (label == "preference") 0 else nchar(label)
    if (length(own) == 1) compare(name, paste("plain size", label), estimates[[own]] * 2^factors, plain$size[index])
    wald <- if (is.null(covariance)) NA else sum(estimates[own] * solve(covariance[own, own], estimates[own]))
    compare(name, paste("plain p", label), pchisq(wald, length(own), lower.tail = FALSE), plain$p[index])
  }
}

myers_models <- function(name, table, fixed, conditions, log_likelihoods) {
  cat("\nMyers' models\n")
  by_sentence <- nlevels(table$Sentence) > conditions && nlevels(table$Sentence) < nrow(table)
  orders <- list(NULL, "Order", c("Order", sprintf("%s:Order", fixed[-1])))
  index <- 0
  for (order in orders[seq_len(length(log_likelihoods) / (1 + by_sentence))]) {
    for (random in list(NULL, "(1 | Sentence)")[seq_len(1 + by_sentence)]) {
      index <- index + 1
      model <- refit(c(fixed, order), c("(1 | Speaker)", random), table, if (binary) "binomial" else "linear")
      found <- if (is.null(model)) NA else as.numeric(logLik(model))
      compare(name, paste("log likelihood of Myers' model", index), found, log_likelihoods[index])
    }
  }
}

cell_of <- function(rows, columns) {
  cell <- rep(0, nrow(rows))
  for (column in columns) cell <- cell * length(column$levels) + match(rows[[column$name]], column$levels) - 1
  cell + 1
}

# For a contrast that is not tested.
describe <- function(name, where, columns, judgments, means, logs) {
  rows <- rows_where(data, where)
  cell <- factor(cell_of(rows, columns), seq_along(judgments))
  compare(name, paste("judgments in condition", levels(cell)), as.vector(table(cell)), judgments)
  if (!is.numeric(rows$response)) return(print(tapply(rows$response, cell, function(given) head(sort(table(given), TRUE), 5))))
  found <- as.vector(tapply(rows$response, cell, mean))
  compare(name, paste("mean of condition", levels(cell)), if (logs) exp(found) else found, means)
}

# Each person counts once in an item's mean. The reliability is ICC(1,k), from a one-way analysis of variance.
items <- function(name, role, shown, logs, claimed) {
  rows <- data[!duplicated(data[c("participant", "order")]) & data$role == role, ]
  rivals <- if (shown %in% names(rows)) vapply(strsplit(rows[[shown]], " "), function(ids) toString(sort(ids)), "")
  item <- paste(rows$sentence_id, rows[["other_sentence_id"]], rivals)
  compare(name, "items", length(unique(item)), claimed[1])
  if (!is.numeric(rows$response)) return(invisible())
  person_and_item <- paste(rows$participant, item)
  score <- ave(rows$response, person_and_item)[!duplicated(person_and_item)]
  item <- item[!duplicated(person_and_item)]
  means <- tapply(score, item, mean)
  between <- sum((ave(score, item) - mean(score))^2) / (length(means) - 1)
  within <- sum((score - ave(score, item))^2) / (length(score) - length(means))
  found <- c(mean(if (logs) exp(means) else means), max(1 - within / between, 0))
  compare(name, c("mean of items", "reliability of items"), found, claimed[2:3])
}

# The columns make the contrast's conditions. Those that are listed are analysed, as the crossing of the factors.
contrast <- function(name, where, columns, conditions, factors, unit, z_scores, exact_p, plain, myers_log_likelihood) {
  rows <- rows_where(data[data$set != "", ], where)
  condition <- match(cell_of(rows, columns), conditions)
  rows <- rows[!is.na(condition), ]
  condition <- condition[!is.na(condition)]
  shape <- vapply(factors, function(f) length(f$levels), 1)
  level_of <- function(f) (condition - 1) %/% prod(shape[-seq_len(f)]) %% shape[f] + 1
  levels <- c(lapply(seq_along(shape), level_of), list(rows = seq_len(nrow(rows))))
  rows$Judgment <- if (z_scores) rows$z else rows$response

  between <- Filter(function(f) all(ave(levels[[f]], rows[[unit]]) == levels[[f]]), seq_along(shape))
  terms <- unlist(lapply(seq_along(shape), combn, x = length(shape), simplify = FALSE), recursive = FALSE)
  tested <- c(if (compares) list(integer()), terms)
  for (index in seq_along(tested)) {
    label <- paste(vapply(factors[tested[[index]]], `[[`, "", "name"), collapse = ":")
    compare(name, paste("exact p", label), exact_test(rows, levels, shape, tested[[index]], unit, between), exact_p[index])
  }

  cat("\n==", name, "==\n")
  for (f in seq_along(factors)) cat(LETTERS[5 + f], "is", factors[[f]]$name, "and starts with", factors[[f]]$levels[1], "\n")
  table <- data.frame(Judgment = rows$Judgment, Rating = rows$response, Order = as.numeric(rows$order),
                      Speaker = rows$participant, Set = rows$set, Sentence = paste(rows$set, condition),
                      stringsAsFactors = TRUE)
  coded <- list()  # By term, such as FG, its columns in the table.
  for (term in terms) {
    codes <- term_codes(shape, term)
    own <- paste0(paste(LETTERS[5 + term], collapse = "x"), if (nrow(codes) > 1) seq_len(nrow(codes)))
    table[own] <- as.data.frame(t(codes)[condition, , drop = FALSE])
    coded[[paste(LETTERS[5 + term], collapse = "")]] <- own
  }
  if (is.list(plain)) plain_model(name, table, coded, plain)
  if (!anyNA(myers_log_likelihood)) myers_models(name, table, c("1", unlist(coded)), prod(shape), myers_log_likelihood)
}

snap <- function(name, claimed) {
  unanimous <- all(everyone$response[everyone$contrast == name] == 1)
  agreeing <- if (unanimous) 5.9 + length(unique(data$set[data$contrast == name])) else NA
  found <- c(agreeing / (agreeing + 1.1), qbeta(c(0.05, 0.01), agreeing, 1.1))
  compare(name, c("SNAP mean", "SNAP 95% bound", "SNAP 99% bound"), found, claimed)
}

#---

cat("\n")
print(comparison, row.names = FALSE)
