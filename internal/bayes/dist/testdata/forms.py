"""Prints what each form means, from SciPy: python3 forms.py > forms.json"""
import json
import math

from scipy import stats as s


def inflated(p_zero, rate):
    return [p_zero * (k == 0) + (1 - p_zero) * s.poisson.pmf(k, rate) for k in range(60)]


# A name, its arguments in order, a value x and the distribution.
CASES = [
    ("Normal", dict(mean=2, sd=3), -1.5, s.norm(2, 3)),
    ("Normal", dict(mean=2, variance=9), -1.5, s.norm(2, 3)),
    ("Normal", dict(mean=2, precision=0.25), -1.5, s.norm(2, 2)),
    ("HalfNormal", dict(sd=3), 1.5, s.halfnorm(0, 3)),
    ("dhalfnorm", dict(mean=2, sd=3), 1.5, s.truncnorm(-2 / 3, 1e3, 2, 3)),
    ("StudentT", dict(df=4.5, location=2, scale=3), 7, s.t(4.5, 2, 3)),
    ("HalfStudentT", dict(df=4.5, scale=3), 7, s.t(4.5, 0, 3)),
    ("Cauchy", dict(location=2, scale=3), -7, s.cauchy(2, 3)),
    ("HalfCauchy", dict(scale=3), 7, s.halfcauchy(0, 3)),
    ("dhalfcauchy", dict(location=2, scale=3), 7, s.cauchy(2, 3)),
    ("Laplace", dict(location=2, scale=3), 4, s.laplace(2, 3)),
    ("Logistic", dict(location=2, scale=3), 4, s.logistic(2, 3)),
    ("Exponential", dict(rate=3), 0.7, s.expon(0, 1 / 3)),
    ("Gamma", dict(shape=2.5, rate=3), 0.7, s.gamma(2.5, 0, 1 / 3)),
    ("Gamma2", dict(mean=2, scale=3), 0.7, s.gamma(2 / 3, 0, 3)),
    ("InvGamma", dict(shape=2.5, scale=3), 0.7, s.invgamma(2.5, 0, 3)),
    ("ScaledInvChi2", dict(df=5, scale_squared=3), 4, s.invgamma(2.5, 0, 7.5)),
    ("LogNormal", dict(meanlog=2, sdlog=0.6), 4, s.lognorm(0.6, 0, math.exp(2))),
    ("LogNormal", dict(meanlog=2, variance=0.36), 4, s.lognorm(0.6, 0, math.exp(2))),
    ("LogNormal", dict(meanlog=2, precision=4), 4, s.lognorm(0.5, 0, math.exp(2))),
    ("Weibull", dict(shape=1.7, scale=3), 4, s.weibull_min(1.7, 0, 3)),
    ("Uniform", dict(lower=-2, upper=5), 4, s.uniform(-2, 7)),
    ("Beta", dict(alpha=2.5, beta=4), 0.3, s.beta(2.5, 4)),
    ("Beta2", dict(mean=0.2, precision=9), 0.3, s.beta(1.8, 7.2)),
    ("Bernoulli", dict(p=0.3), 0, s.bernoulli(0.3)),
    ("Binomial", dict(n=12, p=0.3), 5, s.binom(12, 0.3)),
    ("DiscreteUniform", dict(lower=-3, upper=6), 2, s.randint(-3, 7)),
    ("Poisson", dict(rate=3.5), 5, s.poisson(3.5)),
    ("GammaPoisson", dict(mean=6, phi=2), 5, s.nbinom(2, 0.25)),
    ("GammaPoisson", dict(mean=6, scale=3), 5, s.nbinom(2, 0.25)),
    ("NegBinomial", dict(mean=60, phi=2.5), 50, s.nbinom(2.5, 0.04)),
    ("NegBinomial", dict(size=2.5, prob=0.3), 5, s.nbinom(2.5, 0.3)),
    ("NegBinomial", dict(shape=2.5, rate=0.25), 5, s.nbinom(2.5, 0.2)),
    ("BetaBinomial", dict(n=12, mean=0.2, precision=9), 5, s.betabinom(12, 1.8, 7.2)),
    ("BetaBinomial", dict(n=12, alpha=1.8, beta=7.2), 5, s.betabinom(12, 1.8, 7.2)),
    ("ZIPoisson", dict(psi=0.7, rate=3.5), 0, s.rv_discrete(values=(range(60), inflated(0.3, 3.5)))),
    ("ZIPoisson", dict(p_zero=0.3, rate=3.5), 0, s.rv_discrete(values=(range(60), inflated(0.3, 3.5)))),
]


def row(name, arguments, x, d):
    density = d.pmf(x) if hasattr(d, "pmf") else d.pdf(x)
    kept = d.sf(0) if "half" in name.lower() else 1
    return dict(Name=name, Arguments=list(arguments), Values=list(arguments.values()), X=x,
                Density=density / kept, Upper=d.sf(x) / kept)


print("[\n" + ",\n".join(json.dumps(row(*case)) for case in CASES) + "\n]")
