"""Writes reference.txt: kernel, x, value and slope, by mpmath at 50 digits.

Usage: python3 reference.py [points for each kernel] > reference.txt
"""

import math
import random
import sys

import mpmath as mp

mp.mp.dps = 50


def inv_logit(x):
    return 1 / (1 + mp.exp(-x))


def real(rng):
    return rng.uniform(-1, 1) * rng.choice([1e-8, 1, 3, 40, 709])


def positive(rng):
    return math.exp(rng.uniform(-1, 1) * rng.choice([1e-8, 0.7, 3, 40, 700]))


def above_minus_one(rng):
    x = positive(rng)
    return -x if x < 1 and rng.random() < 0.5 else x


KERNELS = {
    "Exp": (real, mp.exp, mp.exp),
    "Log": (positive, mp.log, lambda x: 1 / x),
    "Log1p": (above_minus_one, mp.log1p, lambda x: 1 / (1 + x)),
    "Softplus": (real, lambda x: mp.log1p(mp.exp(x)), inv_logit),
    "InvLogit": (real, inv_logit, lambda x: inv_logit(x) * inv_logit(-x)),
    "LogGamma": (positive, mp.loggamma, mp.digamma),
}

rng = random.Random(1)
for name, (draw, value, slope) in KERNELS.items():
    for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 50):
        x = draw(rng)
        print(name, x, float(value(mp.mpf(x))), float(slope(mp.mpf(x))))
