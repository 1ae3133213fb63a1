# Works out every row of effects.csv again from people.csv, with R's package estimatr.
#
#   Rscript effects.R
#
# A difference or a trend is a coefficient of a weighted least-squares model, with CR2 errors clustered by person.
# A covariate's effect is a correlation within cells.

suppressPackageStartupMessages(library(estimatr))

% macro vector(names)
c({{ names|map("tojson")|join(", ") }})
%- endmacro
factors <- {{ vector(variables.factors) }}
measures <- {{ vector(variables.measures) }}
counts_answers <- {{ vector(variables.own_measures|selectattr("counts_answers")|map(attribute="name")) }}
held_constant <- list(
% for name in variables.factors
  {{ name }} = {{ vector(variables.held_constant(name)) }}{{ "," if not loop.last else "" }}
% endfor
)
steps <- list() # How a factor's levels are counted in a trend.
% for factor in variables.own_factors if factor.trend
steps${{ factor.name }} <- function(level) {{ "level / " ~ factor.trend.size if factor.trend.size else "log2(level)" }}
% endfor
preferably_at <- list() # A factor and a level. Tests of other factors take only that level's scores, if there are any.
% for measure in variables.own_measures if measure.preferably_at
preferably_at${{ measure.name }} <- {{ vector(measure.preferably_at) }}
% endfor

cell_of <- function(rows, columns) do.call(paste, c(unname(rows[columns]), sep = "\r"))
column_of <- function(name) if (name %in% factors) name else paste0("group_", name)

scored <- function(rows, measure, of) {
  rows$score <- as.numeric(rows[[if (measure %in% measures) measure else paste0("number_", measure)]])
  rows <- rows[!is.na(rows$score), ]
  at <- preferably_at[[measure]]
  if (!is.null(at) && of != at[1] && any(rows[[at[1]]] == at[2])) rows <- rows[rows[[at[1]]] == at[2], ]
  rows$weight <- 1
  if (measure %in% counts_answers) rows$weight <- 1 / (1 / as.numeric(rows$answers) + 1 / {{ answers_as_noisy }})
  if (!measure %in% measures) rows$weight <- 1 / ave(rows$score, rows$session, FUN = length)
  rows
}

difference <- function(rows, effect) {
  parts <- if (grepl("^arm x ", effect$term)) c("arm", sub("^arm x ", "", effect$term)) else effect$term
  levels <- list(c(effect$level_a, effect$level_b), c(effect$across_a, effect$across_b))
  last <- parts[length(parts)]
  rows <- scored(rows, effect$measure, last)
  rows$x <- 1
  for (i in seq_along(parts)) {
    is_trend <- levels[[i]][1] == ""
    if (!is_trend) rows <- rows[rows[[column_of(parts[i])]] %in% levels[[i]], ]
    level <- rows[[column_of(parts[i])]]
    rows$value <- if (is_trend) steps[[parts[i]]](as.numeric(level)) else as.numeric(level == levels[[i]][1])
    rows$x <- rows$x * rows$value
  }
  held <- if (last %in% factors) held_constant[[last]] else factors
  rows$cell <- cell_of(rows, held)
  rows$further_cell <- if (length(parts) == 2) cell_of(rows, setdiff(c(held, last), "arm")) else ""
  # People get intercepts where the term varies within anybody who was assigned to their condition.
  varies <- ave(rows$value, rows$session, FUN = function(own) max(own) - min(own)) > 0
  rows$person <- ifelse(rows$assigned %in% rows$assigned[varies], rows$session, "")
  terms <- Filter(function(name) length(unique(rows[[name]])) > 1, c("cell", "further_cell", "person"))
  controls <- model.matrix(reformulate(c("1", terms)), rows)
  decomposed <- qr(controls)
  rows$controls <- controls[, decomposed$pivot[seq_len(decomposed$rank)], drop = FALSE]
  # It warns that a person's own intercept has no error, which is of no concern here.
  fit <- suppressWarnings(
    lm_robust(score ~ 0 + x + controls, rows, weights = weight, clusters = session, se_type = "CR2")
  )
  # Where all at one level scored alike, effects.csv adds the variance of one person who differs by a step.
  c(fit$coefficients[["x"]], sqrt(fit$std.error[["x"]]^2 + as.numeric(effect$added_variance)), fit$df[["x"]])
}

correlation <- function(rows, effect) {
  rows <- scored(rows, effect$measure, effect$term)
  rows$x <- as.numeric(rows[[paste0("number_", effect$term)]])
  rows <- rows[!is.na(rows$x), ]
  people <- do.call(rbind, lapply(split(rows, rows$session), function(own) {
    cells <- paste(sort(cell_of(own, factors)), collapse = "\n")
    data.frame(x = own$x[1], y = weighted.mean(own$score, own$weight), cell = cells)
  }))
  r <- cor(people$x - ave(people$x, people$cell), people$y - ave(people$y, people$cell))
  df <- nrow(people) - length(unique(people$cell)) - 1
  c(r, sqrt((1 - r^2) / df), df)
}

reproduce <- function(folder) {
  read <- function(name) {
    read.csv(file.path(folder, name), colClasses = "character", na.strings = NULL, encoding = "UTF-8", check.names = FALSE)
  }
  people <- read("people.csv")
  if (is.null(people[["arm"]])) people$arm <- ""
  effects <- read("effects.csv")
  effects <- effects[effects$p != "", ]
  if (any(effects$source == "simulated")) cat("SIMULATED DATA, not people\n")
  found <- t(vapply(seq_len(nrow(effects)), function(i) {
    effect <- effects[i, ]
    (if (effect$kind == "correlation") correlation else difference)(people[people$series == effect$series, ], effect)
  }, c(estimate = 0, se = 0, df = 0)))
  found <- cbind(found, p = 2 * pt(-abs(found[, "estimate"] / found[, "se"]), found[, "df"]))
  print(cbind(effects[c("series", "measure", "term", "contrast")], signif(found, 4)), row.names = FALSE)
  written <- matrix(as.numeric(unlist(effects[colnames(found)])), ncol = 4)
  cat("\nThe largest difference from effects.csv is", format(max(0, abs(found - written)), digits = 2), "\n")
}

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
reproduce(if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else ".")
