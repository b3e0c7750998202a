// report: level drift
data {
  int<lower=1> N;
  array[N] int<lower=0> y;
}
parameters {
  real start;
  real<lower=0> drift;
  vector[N - 1] steps;
}
transformed parameters {
  vector[N] level = cumulative_sum(append_row(start, drift * steps));
}
model {
  start ~ normal(2, 1);
  drift ~ normal(0, 0.5);
  steps ~ std_normal();
  y ~ poisson_log(level);
}
