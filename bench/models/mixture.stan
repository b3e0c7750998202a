// report: mu sigma w
data {
  int<lower=1> N;
  vector[N] y;
}
parameters {
  ordered[2] mu;
  vector<lower=0>[2] sigma;
  real<lower=0, upper=1> w;
}
model {
  mu ~ normal(0, 3);
  sigma ~ normal(0, 2);
  w ~ beta(2, 2);
  for (i in 1:N) {
    target += log_mix(w, normal_lpdf(y[i] | mu[1], sigma[1]), normal_lpdf(y[i] | mu[2], sigma[2]));
  }
}
