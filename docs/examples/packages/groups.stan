data {
  int<lower=1> N, J;
  array[N] int<lower=1, upper=J> group;
  vector[N] x, y;
}
parameters {
  vector[J] z;
  real mu, beta, log_tau;
  real<lower=0> sigma;
}
model {
  real tau = exp(log_tau);
  tau ~ exponential(1);
  target += log_tau;  // the Jacobian
  mu ~ normal(0, 2);
  beta ~ normal(0, 1);
  sigma ~ normal(0, 1);
  z ~ std_normal();
  y ~ normal(mu + tau * z[group] + beta * x, sigma);
}
