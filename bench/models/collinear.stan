// report: a b sigma
data {
  int<lower=1> N;
  vector[N] y;
  matrix[N, 12] X;
}
parameters {
  real a;
  vector[12] b;
  real<lower=0> sigma;
}
model {
  a ~ normal(0, 10);
  b ~ std_normal();
  sigma ~ exponential(1);
  y ~ normal_id_glm(X, a, b, sigma);
}
