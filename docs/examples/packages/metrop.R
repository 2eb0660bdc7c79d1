# A logistic regression by metrop of R's package mcmc, ready for
# `bayescheck check calibration --draws 1000 -- Rscript metrop.R`. Both coefficients are N(0, 1).

x <- cbind(1, seq(-2, 2, length.out = 20))

fit <- function(request) {
  set.seed(request$seed)
  beta <- rnorm(2)
  y <- rbinom(nrow(x), 1, plogis(x %*% beta))
  loglik <- function(beta) sum(dbinom(y, 1, plogis(x %*% beta), log = TRUE))
  chain <- function() {
    run <- mcmc::metrop(function(beta) loglik(beta) - sum(beta^2) / 2, rnorm(2), 500, scale = 0.8)
    draws <- run$batch[-(1:200), ] # after the warm-up
    list(beta = draws, loglik = apply(draws, 1, loglik))
  }
  list(truth = list(beta = beta, loglik = loglik(beta)), chains = list(chain(), chain()))
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  reply <- fit(jsonlite::fromJSON(line))
  writeLines(jsonlite::toJSON(reply, digits = I(17))) # by default it rounds to 4 decimals
  flush(stdout())
}
