# metrop of R's package mcmc, for `bayescheck check sampler -- Rscript metrop.R`.

move <- function(request) {
  link <- if (request$link == "tanh") tanh else identity
  prior <- solve(request$cov)
  noise <- solve(request$R)
  log_density <- function(x) {
    deviation <- x - request$mean
    misfit <- request$y - request$H %*% link(x)
    -(sum(deviation * prior %*% deviation) + sum(misfit * noise %*% misfit)) / 2
  }
  scale <- request$beta * t(chol(request$cov))
  set.seed(request$seed)
  states <- request$starts
  for (i in seq_len(nrow(states))) {
    states[i, ] <- mcmc::metrop(log_density, states[i, ], request$steps, scale = scale)$final
  }
  states
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  reply <- list(states = move(jsonlite::fromJSON(line)))
  writeLines(jsonlite::toJSON(reply, digits = I(17))) # by default it rounds to 4 decimals
  flush(stdout())
}
