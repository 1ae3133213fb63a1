# The usual binomial mixed model for trials.csv, as a second opinion on effects.csv. It needs lme4.
# If estimatr is installed too, it first runs effects.R, which works out effects.csv itself again.
#
#   Rscript mixed_model.R [trials.csv]
#
# It takes the answers that effects.csv takes for accuracy: those on studied items, without excluded sessions, and
# with random labels if the study has any. Estimates are in logits. A factor's levels are each set against its first.

suppressPackageStartupMessages(library(lme4))

fit_accuracy <- function(trials) {
  trials <- trials[trials$role == "train" & trials$excluded == "False", ]
  if (any(trials$task == "noise")) trials <- trials[trials$task == "noise", ]
  trials$wrong <- 1 - trials$correct
  # Adding up each block's answers gives the same estimates, and is much quicker.
  blocks <- aggregate(cbind(correct, wrong) ~ session + block + arm + medium + domain + task + n, trials, sum)
  blocks$cell <- interaction(blocks$domain, blocks$task, blocks$n, blocks$medium, drop = TRUE)
  blocks$doublings_of_n <- log2(blocks$n)
  varies <- function(name) length(unique(blocks[[name]])) > 1
  fit <- function(terms) {
    model <- reformulate(c(Filter(varies, terms), "(1 | session)"), response = quote(cbind(correct, wrong)))
    glmer(model, blocks, family = binomial)
  }
  models <- list("Main effects" = fit(c("arm", "domain", "task", "doublings_of_n", "medium")))
  if (varies("arm") && varies("cell")) models[["Arms, with a mean for each cell"]] <- fit(c("arm", "cell"))
  models
}

if (sys.nframe() == 0) {
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
  again <- file.path(folder, "effects.R")
  if (file.exists(again) && requireNamespace("estimatr", quietly = TRUE)) source(again, local = new.env())
  path <- c(commandArgs(trailingOnly = TRUE), file.path(folder, "trials.csv"))[1]
  trials <- read.csv(path, colClasses = "character", na.strings = NULL, encoding = "UTF-8")
  trials[c("n", "correct")] <- lapply(trials[c("n", "correct")], as.numeric)
  # Unlike sessions are not pooled. A protocol ends with its arm, after a colon.
  for (own in split(trials, paste(trials$source, sub(":.*", "", trials$protocol)))) {
    cat("\n==", own$source[1], sub(":.*", "", own$protocol[1]), "==\n")
    if (own$source[1] == "simulated") cat("SIMULATED DATA, not people\n")
    tryCatch(
      {
        models <- fit_accuracy(own)
        for (name in names(models)) {
          cat("\n", name, "\n", sep = "")
          printCoefmat(coef(summary(models[[name]])), signif.stars = FALSE)
        }
      },
      error = function(error) cat("No model could be fitted:", conditionMessage(error), "\n")
    )
  }
}
