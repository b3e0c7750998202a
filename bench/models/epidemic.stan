// report: spread recovery seed
functions {
  vector rates(real day, vector state, real spread, real recovery) {
    real infections = spread * state[1] * state[2];
    return [-infections, infections - recovery * state[2]]';
  }
}
data {
  int<lower=2> N;
  array[N] real day;
  array[N] int<lower=0> ill;
}
parameters {
  real<lower=0> spread, recovery, seed;
}
model {
  array[N - 1] vector[2] later = ode_rk45(rates, [1, seed]', day[1], day[2:], spread, recovery);
  spread ~ lognormal(0, 0.5);
  recovery ~ lognormal(-1, 0.5);
  seed ~ lognormal(-5, 1);
  ill ~ poisson(1000 * append_row(seed, to_vector(later[:, 2])));
}
