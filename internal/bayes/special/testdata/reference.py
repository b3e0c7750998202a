"""Prints reference values from mpmath: python3 reference.py > reference.json

The incomplete functions at extreme sizes are checked through the distributions built on
them, in ../../dist/testdata.
"""
import json
from itertools import product

from mpmath import mp, mpf, betainc, erfc, findroot, gammainc, inf, log, loggamma, pi, sqrt

mp.dps = 80
SIZES = [1e-3, 0.5, 1, 3.7, 9.99, 10, 255, 1e6 + 0.5, 1e12, 1e15]
SHAPES = [1e-10, 1e-3, 0.9, 7.5, 60]


def log_beta(a, b):
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def beta_tails(a, b, x):
    return betainc(a, b, 0, x, regularized=True), betainc(b, a, 0, 1 - x, regularized=True)


def gamma_tails(a, x):
    return gammainc(a, 0, x, regularized=True), gammainc(a, x, inf, regularized=True)


def normal_inverse(p):
    return findroot(lambda z: log(erfc(-z / sqrt(2)) / 2 / p), -sqrt(-2 * log(p)))


FUNCTIONS = {
    "StirlingError": (lambda x: loggamma(x + 1) - log(2 * pi * x) / 2 - x * log(x) + x, product(SIZES)),
    "LogGammaRatio": (lambda x, d: loggamma(x + d) - loggamma(x), product(SIZES, [-1e-4, 1e-12, 0.5, 20, 1e9])),
    "LogBeta": (log_beta, product([1e-3, 0.5, 12, 1e12], SIZES)),
    "Deviance": (lambda k, m: k * log(k / m) + m - k, ((k, k * r) for k in SIZES[::3] for r in [1e-305, 0.8, 0.83, 1 + 1e-9, 3])),
    "GammaTails": (gamma_tails, product(SHAPES, [1e-4, 0.9, 1.99, 2, 8.5, 36.1, 59, 83.9, 84.1, 600])),
    "BetaTails": (beta_tails, product(SHAPES, SHAPES, [1e-4, 0.31, 0.66, 0.999])),
    "NormalInverse": (normal_inverse, product([1e-300, 1e-100, 1e-17, 1e-5, 0.025, 0.3, 0.4999999])),
}

rows = []
for name, (function, points) in FUNCTIONS.items():
    for arguments in points:
        values = function(*map(mpf, arguments))
        values = [float(v) for v in (values if isinstance(values, tuple) else [values])]
        rows.append(json.dumps(dict(Function=name, Arguments=arguments, Values=values), separators=(",", ":")))
print("[\n" + ",\n".join(rows) + "\n]")
