// report: a b a_bar b_bar tau rho
data {
  int<lower=1> N, J;
  array[N] int<lower=0, upper=1> use;
  array[N] int<lower=1, upper=J> district;
  vector[N] urban;
}
parameters {
  vector[J] u, v;
  real a_bar, b_bar;
  vector<lower=0>[2] tau;
  real<lower=-1, upper=1> rho;
}
transformed parameters {
  vector[J] a = a_bar + tau[1] * u;
  vector[J] b = b_bar + tau[2] * (rho * u + sqrt(1 - square(rho)) * v);
}
model {
  u ~ std_normal();
  v ~ std_normal();
  a_bar ~ normal(0, 1.5);
  b_bar ~ std_normal();
  tau ~ exponential(1);
  target += log1m(square(rho)); // LKJ(2) in two dimensions
  use ~ bernoulli_logit(a[district] + b[district] .* urban);
}
