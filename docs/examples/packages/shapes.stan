// One parameter of each awkward type. `slip` plants a fault.
data {
  int slip;
  vector[2] y;
}
parameters {
  simplex[3] w;
  ordered[2] cuts;
  cholesky_factor_corr[2] L;
  matrix[2, 3] M;
  array[2] vector<lower=0>[3] A;
  real<lower=0, upper=1> p;
}
model {
  w ~ dirichlet([1, 2, 3]);
  cuts ~ std_normal();
  L ~ lkj_corr_cholesky(2);
  to_vector(M) ~ std_normal();
  for (a in A) a ~ exponential(1);
  p ~ beta(2, 3);
  y ~ multi_normal_cholesky(cuts + M * w, p * L);
  if (slip == 1) target += M[1, 3];
  if (slip == 2) target += -log(A[2, 1]);
}
