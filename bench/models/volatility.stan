// report: mu base shock memory
data {
  int<lower=1> N;
  vector[N] y;
}
parameters {
  real mu;
  real<lower=0> base;
  real<lower=0, upper=1> shock, memory;
}
model {
  vector[N] variances;
  variances[1] = 1;
  for (t in 2:N) {
    variances[t] = base + shock * square(y[t - 1] - mu) + memory * variances[t - 1];
  }
  mu ~ std_normal();
  base ~ std_normal();
  [shock, memory] ~ beta(2, 2);
  y ~ normal(mu, sqrt(variances));
}
