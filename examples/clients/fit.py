"""Fits a mean: python3 fit.py http://localhost:8080"""
import json
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

request = {"model": "y ~ Normal(mu, 1); mu ~ Normal(0, 1)", "data": {"y": [1, 2, 3]}}
try:
    with urlopen(sys.argv[1] + "/v1/models/fit", json.dumps(request).encode()) as response:
        reply = json.load(response)
except HTTPError as refusal:
    sys.exit(json.load(refusal)["detail"])
if not reply["diagnostics"]["converged"]:
    sys.exit(f"not converged: {reply['warnings']}")
mu = reply["summary"]["mu"]
print(f"mu is {mu['mean']:.1f} with sd {mu['sd']:.1f}")
