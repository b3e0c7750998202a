"""Prints reference values from mpmath: python3 reference.py > reference.json

An optional count and seed give a wider sweep. The tails come from quadrature and exact
sums, so they share no method with the Go code.
"""
import json
import math
import random
import sys

from mpmath import mp, mpf, exp, inf, log, log1p, loggamma, ncdf, pi, quad, sqrt

mp.dps = 45


def log_beta(a, b):
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def log_choose(n, k):
    return -log(n + 1) - log_beta(k + 1, n - k + 1)


def integrate_tails(log_f, t, slope, curvature):
    """Both tails at t of a log-concave density, integrating away from its mode."""
    step = (-1 if slope > 0 else 1) / (1 + abs(slope) + sqrt(curvature))
    top, points = log_f(t), [t]
    while log_f(points[-1]) > top - 60:
        points.append(t + step * 2 ** (len(points) - 1))
    with mp.workdps(36):
        far = abs(quad(lambda s: exp(log_f(s) - top), points, method="gauss-legendre", maxdegree=6))
    far *= exp(top)
    return (far, 1 - far) if slope > 0 else (1 - far, far)


def gamma_at(a, y):
    """The log density of log Y, and the tails, for Y ~ Gamma(a, 1)."""
    constant = loggamma(a)
    log_f = lambda t: a * t - exp(t) - constant
    return (log_f(log(y)), *integrate_tails(log_f, log(y), a - y, y))


def beta_at(a, b, odds):
    """The log density of the log odds, and the tails, for Beta(a, b)."""
    constant, x = log_beta(a, b), odds / (1 + odds)
    log_f = lambda t: a * t - (a + b) * log(1 + exp(t)) - constant
    return (log_f(log(odds)), *integrate_tails(log_f, log(odds), a - (a + b) * x, (a + b) * x / (1 + odds)))


def gamma(x, Shape, Rate):
    kernel, lower, upper = gamma_at(Shape, Rate * x)
    return kernel - log(x), lower, upper


def inverse_gamma(x, Shape, Scale):
    kernel, upper, lower = gamma_at(Shape, Scale / x)
    return kernel - log(x), lower, upper


def root_inverse_gamma(x, Shape, Scale):
    log_density, lower, upper = inverse_gamma(x * x, Shape, Scale)
    return log_density + log(2 * x), lower, upper


def beta(x, Alpha, Beta):
    kernel, lower, upper = beta_at(Alpha, Beta, x / (1 - x))
    return kernel - log(x * (1 - x)), lower, upper


def normal(x, Mu, Sigma):
    z = (x - Mu) / Sigma
    return -z * z / 2 - log(Sigma * sqrt(2 * pi)), ncdf(z), ncdf(-z)


def student_t(x, DF, Location, Scale):
    kernel, both, _ = beta_at(DF / 2, mpf(0.5), DF * (Scale / (x - Location)) ** 2)
    tails = (both / 2, 1 - both / 2)
    return (kernel - log(abs(x - Location)), *(tails if x < Location else tails[::-1]))


def lomax(x, Shape, Scale):
    hazard = Shape * log1p(x / Scale)
    return log(Shape / (Scale + x)) - hazard, -mp.expm1(-hazard), exp(-hazard)


def poisson(k, Rate):
    _, upper, lower = gamma_at(k + 1, Rate)
    return k * log(Rate) - Rate - loggamma(k + 1), lower, upper


def binomial(k, Trials, Prob):
    _, upper, lower = beta_at(k + 1, Trials - k, Prob / (1 - Prob))
    return log_choose(Trials, k) + k * log(Prob) + (Trials - k) * log1p(-Prob), lower, upper


def negative_binomial(k, Size, Mu):
    _, lower, upper = beta_at(Size, k + 1, Size / Mu)
    return -log(Size + k) - log_beta(Size, k + 1) - Size * log1p(Mu / Size) - k * log1p(Size / Mu), lower, upper


@mp.workdps(360)
def beta_binomial(k, Trials, Alpha, Beta):
    n, a, b = Trials, Alpha, Beta
    log_mass = lambda j: log_choose(n, j) + log_beta(a + j, b + n - j) - log_beta(a, b)
    if k <= 30000:
        term, terms = exp(log_mass(0)), k + 1
        ratio = lambda j: (n - j) * (a + j) / ((j + 1) * (b + n - j - 1))
    else:
        # For whole shapes, X > k when fewer than a of a+b-1 marked balls are among the
        # first k+a of n+a+b-1: a hypergeometric sum of a terms.
        marked, drawn = a + b - 1, k + a
        term, terms = exp(log_choose(n, drawn) - log_choose(n + marked, drawn)), a
        ratio = lambda j: (marked - j) * (drawn - j) / ((j + 1) * (n - drawn + j + 1))
    total = 0
    for j in range(int(terms)):
        total += term
        term *= ratio(j) if j + 1 < terms else 0
    return (log_mass(k), total, 1 - total) if k <= 30000 else (log_mass(k), 1 - total, total)


def size(least=-3, greatest=15):
    """A log-uniform number, half the time of an everyday size."""
    if random.random() < 0.5:
        least, greatest = max(least, -1), min(greatest, 3)
    return float("%.4g" % 10 ** random.uniform(least, greatest))


def deviate():
    return random.uniform(-1, 1) * random.choice([1, 3, 10, 37])


def near_gamma(a):
    """A point in the body or a tail of Gamma(a, 1)."""
    r = deviate() / math.sqrt(max(a, 0.5))
    return a * math.exp(max(r - r * r / 6, -600)) if r < 0 else max(a, random.choice([a, 0.5])) * (1 + r + r * r / 3)


def near_beta(a, b):
    return 1 / (1 + b / near_gamma(a) if a < b else 1 + near_gamma(b) / a)


def choose_beta_binomial():
    n, a, b = math.ceil(size(0, 15) * random.choice([1, 1, 30])), size(), size()
    if n * near_beta(a, b) > 30000:
        a, b = math.ceil(size(-1, 4)), math.ceil(b)
    k = math.floor(near_gamma(1 + min(n, 1e15) * near_beta(a, b))) if random.random() < 0.5 else math.floor(n * near_beta(a, b))
    summable = k <= 30000 or (a % 1 == b % 1 == 0 and a <= 10000 and k + a < n)
    return (k if summable and n <= 1e15 else n), dict(Trials=n, Alpha=a, Beta=b)


def candidates():
    """One random point of every family."""
    a, b, scale, n = size(), size(), size(-6, 6), math.ceil(size(0, 15))
    p = 1 / (1 + size(-12, 12))
    yield "Gamma", gamma, near_gamma(a) / scale, dict(Shape=a, Rate=scale)
    yield "InverseGamma", inverse_gamma, scale / near_gamma(a), dict(Shape=a, Scale=scale)
    yield "RootInverseGamma", root_inverse_gamma, math.sqrt(scale / near_gamma(a)), dict(Shape=a, Scale=scale)
    yield "Beta", beta, near_beta(a, b), dict(Alpha=a, Beta=b)
    yield "Normal", normal, scale * (1 + deviate()), dict(Mu=scale, Sigma=scale)
    yield "StudentT", student_t, scale * deviate() * math.sqrt(a / near_gamma(a)), dict(DF=a, Location=0, Scale=scale)
    yield "Lomax", lomax, scale * near_gamma(1) / a, dict(Shape=a, Scale=scale)
    yield "Poisson", poisson, math.floor(near_gamma(b)), dict(Rate=b)
    yield "Binomial", binomial, math.floor(n * near_beta(n * p, n * (1 - p))), dict(Trials=n, Prob=p)
    yield "NegativeBinomial", negative_binomial, math.floor(near_gamma(a * b / (a + b)) * (a + b) / a), dict(Size=a, Mu=b)
    yield ("BetaBinomial", beta_binomial, *choose_beta_binomial())


def main(count=40, seed=1):
    random.seed(seed)
    rows = []
    for _ in range(count):
        for family, evaluate, x, parameters in candidates():
            if x >= parameters.get("Trials", 1 if family == "Beta" else inf) or (isinstance(x, int) and x > 2**52):
                continue
            values = evaluate(mpf(x), **{name: mpf(v) for name, v in parameters.items()})
            if min(values[1:]) > 1e-300:
                row = dict(zip(["LogDensity", "Lower", "Upper"], map(float, values)))
                rows.append(json.dumps(dict(Family=family, Parameters=parameters, X=x, **row), separators=(",", ":")))
    print("[\n" + ",\n".join(sorted(rows)) + "\n]")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
