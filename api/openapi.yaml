openapi: 3.1.0
info:
  title: bayesd
  version: "1"
  summary: Bayesian inference over HTTP.
  description: |
    Send data and a prior, or a whole model; get back a posterior or a prediction.

    - Every computation is a stateless `POST` of JSON, whatever the `Content-Type` says; the model routes also take a form.
      Equal requests get equal replies.
    - An unknown or repeated field is refused, and so is `null`: leave out what you do not mean to give.
    - In the `data` of an exact route, a bare value is a list of one. Parallel lists have equal length; nothing is recycled.
    - In a reply, a quantity that does not exist or is infinite is `null`.
    - Any `posterior` is valid as the `prior` of the next request.
servers:
  - {url: ./, description: The server that gave this document.}
  - {url: "http://localhost:8080", description: A server started with no flags.}
security:
  - {}
  - bearer: []
tags:
  - {name: posterior, description: Exact posteriors of conjugate models.}
  - {name: predictive, description: "Exact predictions: prior predictive without `data`, posterior predictive with it."}
  - {name: decide, description: "Comparisons, pooling, alerts, priors and batches."}
  - {name: models, description: Models written in textbook notation.}
  - {name: operations, description: "Probes, metrics and this document."}

paths:
  /v1/posterior/poisson:
    post:
      operationId: posteriorPoisson
      tags: [posterior]
      summary: A rate, from counts
      description: |
        `counts[i] ~ Poisson(rate × exposures[i])`. The default prior is Gamma(½, 0). Summarises `rate`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PoissonRequest"}
            example:
              prior: {shape: 3, rate: 5}
              data: {counts: 3, exposures: 2}
              summary: {quantiles: [0.05, 0.5], thresholds: [1]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/GammaUpdate"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/posterior/exponential:
    post:
      operationId: posteriorExponential
      tags: [posterior]
      summary: A rate, from waiting times
      description: |
        `times[i] ~ Exponential(rate)`, possibly censored. The default prior is Gamma(0, 0).
        Summarises `rate` and `mean_time`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ExponentialRequest"}
            example:
              data: {times: [6, 7, 10, 13, 16, 22, 32], censored: [false, false, true, false, false, false, true]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/GammaUpdate"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/posterior/binomial:
    post:
      operationId: posteriorBinomial
      tags: [posterior]
      summary: A probability, from successes in trials
      description: |
        `successes[i] ~ Binomial(trials[i], probability)`. The default prior is Beta(½, ½). Summarises `probability`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BinomialRequest"}
            example:
              data: {successes: 3, trials: 10000000000}
              summary: {thresholds: [1.0e-8]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BetaUpdate"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/posterior/normal-mean:
    post:
      operationId: posteriorNormalMean
      tags: [posterior]
      summary: A mean, from measurements of known sd
      description: |
        `values[i] ~ Normal(mean, known_sd)`. The default prior is flat. Summarises `mean`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NormalMeanRequest"}
            example:
              prior: {mean: 100, sd: 15}
              data: {values: [118, 124, 121]}
              known_sd: 5
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NormalUpdate"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/posterior/normal-variance:
    post:
      operationId: posteriorNormalVariance
      tags: [posterior]
      summary: A variance, from measurements of known mean
      description: |
        `values[i] ~ Normal(known_mean, sd)`. The default prior is proportional to 1/variance.
        Summarises `variance` and `sd`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NormalVarianceRequest"}
            example:
              prior: {family: scaled_inv_chi2, df: 4, scale_squared: 0.25}
              data: {values: [10.3, 9.4, 10.1, 10.8, 9.7]}
              known_mean: 10
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/VarianceUpdate"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/posterior/normal:
    post:
      operationId: posteriorNormal
      tags: [posterior]
      summary: A mean and a variance, from measurements
      description: |
        `values[i] ~ Normal(mean, sd)`. The default prior is proportional to 1/variance.
        Summarises `mean`, `variance` and `sd`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NormalRequest"}
            example:
              data: {"n": 25, mean: 212.4, sd: 18.1}
              summary: {level: 0.9, draws: 3}
              seed: 7
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NormalInvChi2Update"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/posterior/multinomial:
    post:
      operationId: posteriorMultinomial
      tags: [posterior]
      summary: Shares, from counts by category
      description: |
        `counts ~ Multinomial(probability)`. The default prior is Dirichlet(½, …, ½).
        Summarises `probability[1]`, `probability[2]`, and so on.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MultinomialRequest"}
            example:
              data: {counts: [727, 583, 137]}
              summary: {thresholds: [0.5]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/DirichletUpdate"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/predictive/negbin:
    post:
      operationId: predictiveNegbin
      tags: [predictive]
      summary: A future count
      description: |
        The count over `future.exposure` under the `poisson` model. Summarises `outcome`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NegbinRequest"}
            example:
              prior: {shape: 3, rate: 5}
              data: {counts: 3, exposures: 2}
              future: {exposure: 2}
              summary: {thresholds: [5], density_points: 12}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NegbinPrediction"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/predictive/betabinomial:
    post:
      operationId: predictiveBetaBinomial
      tags: [predictive]
      summary: Future successes
      description: |
        The successes in `future.trials` under the `binomial` model. Summarises `outcome`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BetaBinomialRequest"}
            example:
              data: {successes: 12, trials: 200}
              future: {trials: 1000}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BetaBinomialPrediction"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/predictive/lomax:
    post:
      operationId: predictiveLomax
      tags: [predictive]
      summary: The next waiting time
      description: |
        The next time under the `exponential` model. Summarises `outcome`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LomaxRequest"}
            example:
              data: {events: 14, total_time: 61.8}
              summary: {thresholds: [10]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LomaxPrediction"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/predictive/normal:
    post:
      operationId: predictiveNormal
      tags: [predictive]
      summary: The next measurement, its sd known
      description: |
        The next value under the `normal-mean` model. Summarises `outcome`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NormalPredictiveRequest"}
            example:
              prior: {mean: 100, sd: 15}
              known_sd: 5
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NormalPrediction"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/predictive/student-t:
    post:
      operationId: predictiveStudentT
      tags: [predictive]
      summary: The next measurement, its sd unknown
      description: |
        The next value under the `normal` model or, when `known_mean` is given, the `normal-variance` model.
        Summarises `outcome`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/StudentTRequest"}
            example:
              data: {values: [1.64, 1.7, 1.72, 1.74, 1.82, 1.9]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StudentTPrediction"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/compare/binomial:
    post:
      operationId: compareBinomial
      tags: [decide]
      summary: Compare probabilities
      description: |
        Each of 2 to 100 arms is updated as by `/v1/posterior/binomial`, but by default with a prior worth half an event at the
        arms' pooled rate, and widened if its rows vary too much. The first is the control. `goal` defaults to `maximize`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CompareBinomialRequest"}
            example:
              arms:
                - {name: old, data: {successes: 120, trials: 2400}}
                - {name: new, data: {successes: 153, trials: 2380}}
              allocation: [1, 1]
              summary: {thresholds: [1.02]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BetaComparison"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/compare/poisson:
    post:
      operationId: comparePoisson
      tags: [decide]
      summary: Compare rates of events
      description: |
        Each of 2 to 100 arms is updated as by `/v1/posterior/poisson`, but by default with a prior worth half an event at the
        arms' pooled rate, and widened if its rows vary too much. The first is the control. `goal` defaults to `maximize`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ComparePoissonRequest"}
            example:
              arms:
                - {name: stable, data: {counts: 41, exposures: 900}}
                - {name: canary, data: {counts: 9, exposures: 100}}
              goal: minimize
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/GammaComparison"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/compare/exponential:
    post:
      operationId: compareExponential
      tags: [decide]
      summary: Compare rates, from waiting times
      description: |
        Each of 2 to 100 arms is updated as by `/v1/posterior/exponential`. The first is the control.
        `goal` is required, since the longest times have the lowest rate.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CompareExponentialRequest"}
            example:
              arms:
                - {name: steel, data: {events: 21, total_time: 182}}
                - {name: alloy, data: {events: 9, total_time: 359}}
              goal: minimize
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/GammaComparison"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/compare/normal:
    post:
      operationId: compareNormal
      tags: [decide]
      summary: Compare means
      description: |
        Each of 2 to 100 arms is updated as by `/v1/posterior/normal`. The first is the control.
        `goal` defaults to `maximize`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CompareNormalRequest"}
            example:
              arms:
                - {name: control, data: {"n": 180, mean: 52.2, sd: 12.4}}
                - {name: variant, data: {"n": 175, mean: 55.1, sd: 13.7}}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NormalInvChi2Comparison"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/compare/revenue:
    post:
      operationId: compareRevenue
      tags: [decide]
      summary: Compare revenue per visitor
      description: |
        The chance of buying times the mean spend of a buyer, whose spread is pooled over the arms. The first is the control.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CompareRevenueRequest"}
            example:
              arms:
                - {name: control, data: {visitors: 19000, buyers: 380, sum: 22800, sum_squares: 3190000}}
                - {name: variant, data: {visitors: 1000, buyers: 27, sum: 1750, sum_squares: 240000}}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RevenueComparison"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/compare/ratio:
    post:
      operationId: compareRatio
      tags: [decide]
      summary: Compare a ratio of two means
      description: |
        Σy/Σx, such as clicks per view, where it is users and not views that were assigned. The first arm is the control.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ComparePairsRequest"}
            example:
              arms:
                - {name: control, data: {"n": 2000, sum_y: 2100, sum_x: 20000, sum_yy: 9400, sum_xx: 380000, sum_xy: 40000}}
                - {name: variant, data: {"n": 2000, sum_y: 2290, sum_x: 19800, sum_yy: 10100, sum_xx: 372000, sum_xy: 41500}}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StudentTComparison"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/compare/adjusted:
    post:
      operationId: compareAdjusted
      tags: [decide]
      summary: Compare means, adjusted by an earlier measure
      description: |
        The mean of `y` at the mean `x` of all arms, where `x` was measured before the test (CUPED). The first arm is the control.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ComparePairsRequest"}
            example:
              arms:
                - {name: control, data: {"y": [31, 48, 40, 22, 57, 36], x: [35, 55, 41, 27, 60, 44]}}
                - {name: variant, data: {"y": [45, 29, 62, 38, 51, 33], x: [43, 30, 61, 35, 52, 36]}}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StudentTComparison"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plan/binomial:
    post:
      operationId: planBinomial
      tags: [decide]
      summary: Plan a test of a proportion
      description: |
        The size at which `/v1/compare/binomial` finds a lift, or the lift that it finds at a size, with two equal arms.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PlanBinomialRequest"}
            example: {baseline: 0.05, lift: 0.1, per_day: 4000}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Plan"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plan/poisson:
    post:
      operationId: planPoisson
      tags: [decide]
      summary: Plan a test of a rate
      description: |
        The size at which `/v1/compare/poisson` finds a lift, or the lift that it finds at a size, with two equal arms. The size is an exposure.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PlanPoissonRequest"}
            example: {baseline: 0.3, size_per_arm: 5000}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Plan"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plan/normal:
    post:
      operationId: planNormal
      tags: [decide]
      summary: Plan a test of a mean
      description: |
        The size at which `/v1/compare/normal` finds a lift, or the lift that it finds at a size, with two equal arms.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PlanNormalRequest"}
            example: {baseline: 52, sd: 13, lift: 0.02}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Plan"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/pool/poisson:
    post:
      operationId: poolPoisson
      tags: [decide]
      summary: Pool and rank many units' rates
      description: |
        Each unit's `rate` comes from a population whose parameters are integrated over.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PoolPoissonRequest"}
            example:
              units:
                - {name: north, data: {counts: 12, exposures: 3.1}}
                - {name: south, data: {counts: 2, exposures: 0.2}}
                - {name: west, data: {counts: 31, exposures: 11}}
              goal: minimize
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pooled"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/pool/binomial:
    post:
      operationId: poolBinomial
      tags: [decide]
      summary: Pool and rank many units' probabilities
      description: |
        Each unit's `probability` comes from a population whose parameters are integrated over.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PoolBinomialRequest"}
            example:
              units:
                - {name: north, data: {successes: 18, trials: 140}}
                - {name: south, data: {successes: 0, trials: 9}}
                - {name: west, data: {successes: 46, trials: 810}}
              top: 2
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pooled"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/pool/normal:
    post:
      operationId: poolNormal
      tags: [decide]
      summary: Pool and rank many units' means
      description: |
        Each unit's `mean` comes from a population whose parameters are integrated over.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PoolNormalRequest"}
            example:
              units:
                - {name: north, data: {estimate: 28, se: 15}}
                - {name: south, data: {estimate: 8, se: 10}}
                - {name: west, data: {estimate: -3, se: 16}}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pooled"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/anomaly/poisson:
    post:
      operationId: anomalyPoisson
      tags: [decide]
      summary: How unusual is a count?
      description: |
        Each period has a rate of its own, pooled, so that ordinary overdispersion raises no alarm. Incidents in the history
        are named and set aside, so that they do not hide the next.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AnomalyRequest"}
            example:
              history: {counts: [41, 77, 35, 52, 29, 64, 48, 90, 33, 56]}
              current: {counts: [61, 250]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Anomalies"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/anomaly/binomial:
    post:
      operationId: anomalyBinomial
      tags: [decide]
      summary: How unusual is a share?
      description: |
        Each period has a probability of its own, pooled, so that ordinary overdispersion raises no alarm. Incidents in the history
        are named and set aside, so that they do not hide the next.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AnomalyBinomialRequest"}
            example:
              history: {successes: [23, 19, 29, 12, 15, 31], trials: [2000, 1900, 2300, 1500, 1600, 2400]}
              current: {successes: [26, 100], trials: [2100, 2000]}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Anomalies"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/elicit/gamma:
    post:
      operationId: elicitGamma
      tags: [decide]
      summary: A prior for a rate, from a belief
      description: |
        Give an interval, or a mean and an sd. Summarises `value`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Belief"}
            example:
              lower: 0.3
              upper: 1.5
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/GammaPrior"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/elicit/beta:
    post:
      operationId: elicitBeta
      tags: [decide]
      summary: A prior for a probability, from a belief
      description: |
        Give an interval, or a mean and an sd. Summarises `value`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Belief"}
            example:
              lower: 0.02
              upper: 0.1
              level: 0.9
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BetaPrior"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/elicit/normal:
    post:
      operationId: elicitNormal
      tags: [decide]
      summary: A prior for a mean, from a belief
      description: |
        Give an interval, or a mean and an sd. Summarises `value`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Belief"}
            example:
              lower: 70
              upper: 130
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NormalPrior"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/elicit/scaled-inv-chi2:
    post:
      operationId: elicitScaledInvChi2
      tags: [decide]
      summary: A prior for a variance, from a belief
      description: |
        Give an interval, or a mean and an sd. Summarises `value`.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Belief"}
            example:
              mean: 4
              sd: 2
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ScaledInvChi2Prior"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/batch:
    post:
      operationId: batch
      tags: [decide]
      summary: Many exact questions in one call
      description: |
        Up to 10,000 requests to the routes above, answered in parallel. One refusal does not spoil the rest,
        and at the deadline the items that have finished are returned.
      parameters: [$ref: "#/components/parameters/Timeout"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BatchRequest"}
            example:
              requests:
                - {path: /v1/posterior/poisson, body: {data: {counts: 3}}}
                - {path: /v1/elicit/beta, body: {lower: 0.1, upper: 0.3}}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BatchReply"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/data/preview:
    post:
      operationId: previewData
      tags: [models]
      summary: See how a table is read
      description: |
        What each column holds, and its first values as a model would get them.
      parameters: [$ref: "#/components/parameters/Timeout"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PreviewRequest"}
            example:
              data: {height: [151.8, null, 136.5], sex: [male, female, female]}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/PreviewForm"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Preview"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/models/draft:
    post:
      operationId: draftModel
      tags: [models]
      summary: Write a first regression of a table
      description: |
        The model has weak priors on the scale of the data. It is a start to edit, and its wording may change.
      parameters: [$ref: "#/components/parameters/Timeout"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/DraftRequest"}
            example:
              outcome: height
              predictors: [weight]
              data: {height: [151.8, 139.7, 136.5, 156.8], weight: [47.8, 36.5, 31.9, 53]}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/DraftForm"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Draft"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/models/check:
    post:
      operationId: checkModel
      tags: [models]
      summary: Read a model without fitting it
      description: |
        With `data`, it refuses whatever `fit` would refuse before sampling.
        Without, undefined names are listed in `columns_needed`.
      parameters: [$ref: "#/components/parameters/Timeout"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CheckRequest"}
            example:
              model: |
                y ~ Normal(mu, sigma)
                mu = a + b * x
                a ~ Normal(0, 10)
                b ~ Normal(0, 10)
                sigma ~ Uniform(0, 50)
          multipart/form-data:
            schema: {$ref: "#/components/schemas/CheckForm"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reading"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            text/event-stream:
              schema: {$ref: "#/components/schemas/Events"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/models/fit:
    post:
      operationId: fitModel
      tags: [models]
      summary: Fit a model
      description: |
        Answers a conjugate model exactly, and samples any other. Act on the reply only if `diagnostics.converged` is true.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/FitRequest"}
            example:
              model: |
                y ~ Normal(mu, sigma)
                mu = a + b * x
                a ~ Normal(0, 10)
                b ~ Normal(0, 10)
                sigma ~ Uniform(0, 50)
              data:
                x: [0, 1, 2, 3, 4, 5, 6, 7]
                "y": [1.2, 3.9, 4.6, 7.1, 7.8, 9.9, 10.4, 13]
              predict:
                data: {x: [10]}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/FitForm"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FitReply"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
            text/event-stream:
              schema: {$ref: "#/components/schemas/Events"}
            text/csv:
              schema: {$ref: "#/components/schemas/DrawsTable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/models/simulate:
    post:
      operationId: simulateModel
      tags: [models]
      summary: Draw from the prior and the prior predictive
      description: |
        As `fit`, but the outcomes may be absent, and any that are given are ignored. `predictions` is for the data's rows.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/FitRequest"}
            example:
              model: |
                y ~ Poisson(rate)
                log(rate) = a + b * x
                a ~ Normal(3, 0.5)
                b ~ Normal(0, 0.2)
              data: {x: [-1, 0, 1]}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/FitForm"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FitReply"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
            text/event-stream:
              schema: {$ref: "#/components/schemas/Events"}
            text/csv:
              schema: {$ref: "#/components/schemas/DrawsTable"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/models/predict:
    post:
      operationId: predictFromFit
      tags: [models]
      summary: Predict from a stored fit
      description: |
        `fit` is what `"include": ["fit"]` returned, from this release or any earlier one. Give `data` to predict, `derive` to
        ask questions, or both.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PredictRequest"}
            example:
              fit:
                format: 1
                model: "y ~ Normal(b * x, 1)\nb ~ Normal(0, 1)"
                columns: ["y", x]
                constants: []
                statistics: []
                labels: []
                converged: true
                draws: 3
                quantities: [{name: b, draws: ZmZmZmZm9j8AAAAAAAD4P5qZmZmZmfk/}]
              data: {x: [2]}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/PredictForm"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PredictReply"}
            text/csv:
              schema: {$ref: "#/components/schemas/PredictionsTable"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
            text/event-stream:
              schema: {$ref: "#/components/schemas/Events"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/models/compare:
    post:
      operationId: compareModels
      tags: [models]
      summary: Compare models by how they predict
      description: |
        Fits 2 to 20 models of the same outcomes, and ranks them by PSIS-LOO.
      parameters: [$ref: "#/components/parameters/Timeout", $ref: "#/components/parameters/Width"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ModelsRequest"}
            example:
              models:
                - {name: level, model: "y ~ Normal(a, s); a ~ Normal(0, 10); s ~ Exponential(1)"}
                - {name: line, model: "y ~ Normal(a + b * x, s); a ~ Normal(0, 10); b ~ Normal(0, 5); s ~ Exponential(1)"}
              data:
                x: [0, 1, 2, 3, 4, 5, 6, 7]
                "y": [1.2, 3.9, 4.6, 7.1, 7.8, 9.9, 10.4, 13]
          multipart/form-data:
            schema: {$ref: "#/components/schemas/ModelsForm"}
      responses:
        "200":
          description: The answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ModelsReply"}
            text/plain:
              schema: {$ref: "#/components/schemas/Text"}
            image/svg+xml:
              schema: {$ref: "#/components/schemas/Picture"}
            text/event-stream:
              schema: {$ref: "#/components/schemas/Events"}
        default: {$ref: "#/components/responses/Problem"}

  /healthz:
    get:
      operationId: health
      tags: [operations]
      summary: Liveness probe
      responses:
        "200":
          description: The process is running.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
              example: {status: ok}

  /readyz:
    get:
      operationId: readiness
      tags: [operations]
      summary: Readiness probe
      responses:
        "200":
          description: The server takes requests. While it is stopping, the reply is a 503.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
              example: {status: ok}
        default: {$ref: "#/components/responses/Problem"}

  /metrics:
    get:
      operationId: metrics
      tags: [operations]
      summary: Prometheus metrics
      responses:
        "200":
          description: Metrics in Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
              example: 'bayesd_http_requests_total{route="/v1/posterior/poisson",status="200"} 1'

  /openapi.yaml:
    get:
      operationId: openapi
      tags: [operations]
      summary: This document
      responses:
        "200":
          description: The OpenAPI document.
          content:
            application/yaml:
              schema: {type: object}
              example: {openapi: 3.1.0}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "Needed only where the server was given tokens; never for the probes, the pages or this document."}

  parameters:
    Timeout:
      name: timeout
      in: query
      description: Shortens the server's own deadline for this request, as in `2s` or `500ms`.
      schema: {type: string}
    Width:
      name: width
      in: query
      description: The width of plots, in CSS pixels. Their text keeps its size.
      schema: {type: integer, minimum: 280, maximum: 2000, default: 720}

  responses:
    Problem:
      description: |
        400: the body is not JSON. 422: it is JSON, but wrong. 413: it is past a size limit.
        401: a token is needed. 429, or 503 with `Retry-After`: the server is busy. 503 without it: the deadline passed.
      content:
        text/plain:
          schema: {$ref: "#/components/schemas/Text"}
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example:
            title: Unprocessable Entity
            status: 422
            detail: data.counts[1] must be a whole number from 0 to 1e+15, not -38
            errors:
              - {pointer: /data/counts/1, detail: "data.counts[1] must be a whole number from 0 to 1e+15, not -38"}

  schemas:
    # Requests to the exact routes

    PoissonRequest:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        prior: {$ref: "#/components/schemas/Gamma"}
        data: {$ref: "#/components/schemas/CountData"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    ExponentialRequest:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        prior: {$ref: "#/components/schemas/Gamma"}
        data: {$ref: "#/components/schemas/TimeData"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    BinomialRequest:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        prior: {$ref: "#/components/schemas/Beta"}
        data: {$ref: "#/components/schemas/TrialData"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    NormalMeanRequest:
      type: object
      additionalProperties: false
      required: [data, known_sd]
      properties:
        prior: {$ref: "#/components/schemas/Normal"}
        data: {$ref: "#/components/schemas/MeanData"}
        known_sd: {$ref: "#/components/schemas/KnownSD"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    NormalVarianceRequest:
      type: object
      additionalProperties: false
      required: [data, known_mean]
      properties:
        prior: {$ref: "#/components/schemas/VarianceDistribution"}
        data: {$ref: "#/components/schemas/VarianceData"}
        known_mean: {$ref: "#/components/schemas/KnownMean"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    NormalRequest:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        prior: {$ref: "#/components/schemas/NormalInvChi2"}
        data: {$ref: "#/components/schemas/NormalData"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    MultinomialRequest:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        prior: {$ref: "#/components/schemas/Dirichlet"}
        data: {$ref: "#/components/schemas/CategoryData"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    NegbinRequest:
      type: object
      additionalProperties: false
      properties:
        prior: {$ref: "#/components/schemas/Gamma"}
        data: {$ref: "#/components/schemas/CountData"}
        future:
          type: object
          additionalProperties: false
          properties:
            exposure: {type: number, format: double, minimum: 0, default: 1}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    BetaBinomialRequest:
      type: object
      additionalProperties: false
      properties:
        prior: {$ref: "#/components/schemas/Beta"}
        data: {$ref: "#/components/schemas/TrialData"}
        future:
          type: object
          additionalProperties: false
          properties:
            trials: {type: integer, minimum: 0, maximum: 1.0e+15, default: 1}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    LomaxRequest:
      type: object
      additionalProperties: false
      properties:
        prior: {$ref: "#/components/schemas/Gamma"}
        data: {$ref: "#/components/schemas/TimeData"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    NormalPredictiveRequest:
      type: object
      additionalProperties: false
      required: [known_sd]
      properties:
        prior: {$ref: "#/components/schemas/Normal"}
        data: {$ref: "#/components/schemas/MeanData"}
        known_sd: {$ref: "#/components/schemas/KnownSD"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    StudentTRequest:
      type: object
      additionalProperties: false
      properties:
        prior: {$ref: "#/components/schemas/MeasurementDistribution"}
        data:
          type: object
          oneOf:
            - $ref: "#/components/schemas/Values"
            - $ref: "#/components/schemas/NormalTotals"
            - $ref: "#/components/schemas/VarianceTotals"
        known_mean: {$ref: "#/components/schemas/KnownMean"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    KnownSD: {type: number, format: double, exclusiveMinimum: 0, description: The standard deviation of one value.}
    KnownMean: {type: number, format: double, description: The true mean of the values.}
    Seed: {type: integer, minimum: 0, maximum: 9007199254740991, description: "Fixes everything random. By default it is made from the request."}

    # Data

    Counts:
      type: [integer, array]
      minimum: 0
      maximum: 1.0e+15
      items: {type: integer, minimum: 0, maximum: 1.0e+15}
    Amounts:
      type: [number, array]
      format: double
      minimum: 0
      items: {type: number, format: double, minimum: 0}
    SampleSize: {type: integer, minimum: 1, maximum: 1.0e+15}
    CountData:
      description: Events, and the exposure (time, population, …) in which each count arose; 1 each by default.
      type: object
      additionalProperties: false
      required: [counts]
      properties:
        counts: {$ref: "#/components/schemas/Counts"}
        exposures: {$ref: "#/components/schemas/Amounts"}
    TrialData:
      type: object
      additionalProperties: false
      required: [successes, trials]
      properties:
        successes: {$ref: "#/components/schemas/Counts"}
        trials: {$ref: "#/components/schemas/Counts"}
    CategoryData:
      description: A count for each of 2 to 100,000 categories.
      type: object
      additionalProperties: false
      required: [counts]
      properties:
        counts: {$ref: "#/components/schemas/Counts"}
    TimeData:
      type: object
      oneOf:
        - $ref: "#/components/schemas/Times"
        - $ref: "#/components/schemas/TimeTotals"
    Times:
      type: object
      additionalProperties: false
      required: [times]
      properties:
        times: {$ref: "#/components/schemas/Amounts"}
        censored:
          description: True, or 1, where the event had not happened yet.
          type: [boolean, integer, array]
          minimum: 0
          maximum: 1
          items: {type: [boolean, integer], minimum: 0, maximum: 1}
    TimeTotals:
      type: object
      additionalProperties: false
      required: [events, total_time]
      properties:
        events: {type: integer, minimum: 0, maximum: 1.0e+15}
        total_time: {type: number, format: double, minimum: 0, description: Censored times included.}
    MeanData:
      type: object
      oneOf:
        - $ref: "#/components/schemas/Values"
        - $ref: "#/components/schemas/MeanTotals"
    VarianceData:
      type: object
      oneOf:
        - $ref: "#/components/schemas/Values"
        - $ref: "#/components/schemas/VarianceTotals"
    NormalData:
      type: object
      oneOf:
        - $ref: "#/components/schemas/Values"
        - $ref: "#/components/schemas/NormalTotals"
    Values:
      type: object
      additionalProperties: false
      required: [values]
      properties:
        values:
          type: [number, array]
          format: double
          items: {type: number, format: double}
    MeanTotals:
      type: object
      additionalProperties: false
      required: ["n", mean]
      properties:
        "n": {$ref: "#/components/schemas/SampleSize"}
        mean: {type: number, format: double}
    VarianceTotals:
      type: object
      additionalProperties: false
      required: ["n", mean_squared_deviation]
      properties:
        "n": {$ref: "#/components/schemas/SampleSize"}
        mean_squared_deviation: {type: number, format: double, minimum: 0, description: "The mean of (value − known_mean)²."}
    NormalTotals:
      type: object
      additionalProperties: false
      required: ["n", mean, sd]
      properties:
        "n": {$ref: "#/components/schemas/SampleSize"}
        mean: {type: number, format: double}
        sd: {type: number, format: double, minimum: 0, description: With the n−1 divisor.}

    # Distributions. A request may leave out `family`; a reply always has it.

    Size:
      description: A shape, count or number of degrees of freedom. Zero makes a prior improper.
      type: number
      format: double
      minimum: 0
      maximum: 1.0e+15
    Gamma:
      description: The mean is shape/rate.
      type: object
      additionalProperties: false
      required: [shape, rate]
      properties:
        family: {type: string, enum: [gamma]}
        shape: {$ref: "#/components/schemas/Size"}
        rate: {type: number, format: double, minimum: 0, description: The reciprocal of the scale.}
    Beta:
      description: The mean is alpha/(alpha + beta).
      type: object
      additionalProperties: false
      required: [alpha, beta]
      properties:
        family: {type: string, enum: [beta]}
        alpha: {$ref: "#/components/schemas/Size"}
        beta: {$ref: "#/components/schemas/Size"}
    Normal:
      description: Takes the standard deviation, not the variance.
      type: object
      additionalProperties: false
      required: [mean, sd]
      properties:
        family: {type: string, enum: [normal]}
        mean: {type: number, format: double}
        sd: {type: number, format: double, exclusiveMinimum: 0}
    VarianceDistribution:
      type: object
      oneOf:
        - $ref: "#/components/schemas/ScaledInvChi2"
        - $ref: "#/components/schemas/InverseGamma"
    ScaledInvChi2:
      description: A variance, as if `df` values had shown a mean squared deviation of `scale_squared`.
      type: object
      additionalProperties: false
      required: [df, scale_squared]
      properties:
        family: {type: string, enum: [scaled_inv_chi2]}
        df: {$ref: "#/components/schemas/Size"}
        scale_squared: {type: number, format: double, minimum: 0}
    InverseGamma:
      description: The reciprocal of a gamma variable whose rate is `scale`.
      type: object
      additionalProperties: false
      required: [shape, scale]
      properties:
        family: {type: string, enum: [inverse_gamma]}
        shape: {$ref: "#/components/schemas/Size"}
        scale: {type: number, format: double, minimum: 0}
    NormalInvChi2:
      description: A scaled inverse-χ² variance, and a mean that is worth `count` values.
      type: object
      additionalProperties: false
      required: [mean, count, df, scale_squared]
      properties:
        family: {type: string, enum: [normal_inv_chi2]}
        mean: {type: number, format: double}
        count: {$ref: "#/components/schemas/Size"}
        df: {$ref: "#/components/schemas/Size"}
        scale_squared: {type: number, format: double, minimum: 0}
    MeasurementDistribution:
      description: Of the variance where the mean is known, and otherwise of both.
      type: object
      oneOf:
        - $ref: "#/components/schemas/NormalInvChi2"
        - $ref: "#/components/schemas/ScaledInvChi2"
        - $ref: "#/components/schemas/InverseGamma"
    Dirichlet:
      description: The mean of each share is its concentration over their sum.
      type: object
      additionalProperties: false
      required: [concentration]
      properties:
        family: {type: string, enum: [dirichlet]}
        concentration:
          type: array
          items: {$ref: "#/components/schemas/Size"}
    NegativeBinomial:
      description: As in R and SciPy, the mean is size × (1 − prob)/prob.
      type: object
      additionalProperties: false
      required: [size, prob]
      properties:
        family: {type: string, enum: [negative_binomial]}
        size: {type: number, format: double, exclusiveMinimum: 0}
        prob: {type: number, format: double, minimum: 0, maximum: 1}
    BetaBinomial:
      description: Binomial, with a beta-distributed probability.
      type: object
      additionalProperties: false
      required: [trials, alpha, beta]
      properties:
        family: {type: string, enum: [beta_binomial]}
        trials: {type: integer, minimum: 0}
        alpha: {type: number, format: double, exclusiveMinimum: 0}
        beta: {type: number, format: double, exclusiveMinimum: 0}
    Lomax:
      description: P(X > x) = (1 + x/scale)^−shape.
      type: object
      additionalProperties: false
      required: [shape, scale]
      properties:
        family: {type: string, enum: [lomax]}
        shape: {type: number, format: double, exclusiveMinimum: 0}
        scale: {type: number, format: double, exclusiveMinimum: 0}
    StudentT:
      description: Student's t, shifted and scaled.
      type: object
      additionalProperties: false
      required: [df, location, scale]
      properties:
        family: {type: string, enum: [student_t]}
        df: {type: number, format: double, exclusiveMinimum: 0}
        location: {type: number, format: double}
        scale: {type: number, format: double, exclusiveMinimum: 0}

    # Replies of the exact routes

    Update:
      type: object
      required: [summary, prior_weight, log_evidence, warnings]
      properties:
        summary: {$ref: "#/components/schemas/Summaries"}
        prior_weight:
          description: The prior's share of the posterior's exposure, trials, precision, degrees of freedom or count.
          type: number
          format: double
          minimum: 0
          maximum: 1
        log_evidence:
          description: |
            The log marginal likelihood of the observations as given, every constant included. It is `null` under
            an improper prior, and for `normal-mean` totals, which do not determine it.
          type: [number, "null"]
          format: double
        warnings: {$ref: "#/components/schemas/Warnings"}
    GammaUpdate:
      allOf:
        - $ref: "#/components/schemas/Update"
        - type: object
          required: [prior, posterior]
          properties:
            prior: {$ref: "#/components/schemas/Gamma"}
            posterior: {$ref: "#/components/schemas/Gamma"}
    BetaUpdate:
      allOf:
        - $ref: "#/components/schemas/Update"
        - type: object
          required: [prior, posterior]
          properties:
            prior: {$ref: "#/components/schemas/Beta"}
            posterior: {$ref: "#/components/schemas/Beta"}
    NormalUpdate:
      allOf:
        - $ref: "#/components/schemas/Update"
        - type: object
          required: [prior, posterior]
          properties:
            prior: {oneOf: [$ref: "#/components/schemas/Normal", type: "null"]}
            posterior: {$ref: "#/components/schemas/Normal"}
    VarianceUpdate:
      allOf:
        - $ref: "#/components/schemas/Update"
        - type: object
          required: [prior, posterior]
          properties:
            prior: {$ref: "#/components/schemas/VarianceDistribution"}
            posterior: {$ref: "#/components/schemas/VarianceDistribution"}
    NormalInvChi2Update:
      allOf:
        - $ref: "#/components/schemas/Update"
        - type: object
          required: [prior, posterior]
          properties:
            prior: {oneOf: [$ref: "#/components/schemas/NormalInvChi2", type: "null"]}
            posterior: {$ref: "#/components/schemas/NormalInvChi2"}
    DirichletUpdate:
      allOf:
        - $ref: "#/components/schemas/Update"
        - type: object
          required: [prior, posterior]
          properties:
            prior: {$ref: "#/components/schemas/Dirichlet"}
            posterior: {$ref: "#/components/schemas/Dirichlet"}
    Prediction:
      type: object
      required: [summary, warnings]
      properties:
        summary: {$ref: "#/components/schemas/Summaries"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    NegbinPrediction:
      allOf:
        - $ref: "#/components/schemas/Prediction"
        - type: object
          required: [posterior, predictive]
          properties:
            posterior: {$ref: "#/components/schemas/Gamma"}
            predictive: {$ref: "#/components/schemas/NegativeBinomial"}
    BetaBinomialPrediction:
      allOf:
        - $ref: "#/components/schemas/Prediction"
        - type: object
          required: [posterior, predictive]
          properties:
            posterior: {$ref: "#/components/schemas/Beta"}
            predictive: {$ref: "#/components/schemas/BetaBinomial"}
    LomaxPrediction:
      allOf:
        - $ref: "#/components/schemas/Prediction"
        - type: object
          required: [posterior, predictive]
          properties:
            posterior: {$ref: "#/components/schemas/Gamma"}
            predictive: {$ref: "#/components/schemas/Lomax"}
    NormalPrediction:
      allOf:
        - $ref: "#/components/schemas/Prediction"
        - type: object
          required: [posterior, predictive]
          properties:
            posterior: {$ref: "#/components/schemas/Normal"}
            predictive: {$ref: "#/components/schemas/Normal"}
    StudentTPrediction:
      allOf:
        - $ref: "#/components/schemas/Prediction"
        - type: object
          required: [posterior, predictive]
          properties:
            posterior: {$ref: "#/components/schemas/MeasurementDistribution"}
            predictive: {$ref: "#/components/schemas/StudentT"}

    # Decisions

    Goal: {type: string, enum: [maximize, minimize], description: Which way is better.}
    Allocation:
      description: The intended share of each arm, on any scale, such as `[50, 50]`. A split that chance cannot explain gets a warning.
      type: array
      items: {type: number, format: double, exclusiveMinimum: 0}
    Verdict:
      type: object
      required: [name, summary, prob_best, expected_loss]
      properties:
        name: {type: string}
        summary: {$ref: "#/components/schemas/Summaries"}
        prob_best: {$ref: "#/components/schemas/Probability"}
        expected_loss: {type: [number, "null"], format: double, description: "E|best − this arm|; `null` if an arm has no mean."}
        vs_control:
          description: For every arm but the first. Its summary has `difference` and, if the control is clearly above 0, `ratio`.
          type: object
          required: [prob_better, summary]
          properties:
            prob_better: {$ref: "#/components/schemas/Probability"}
            summary: {$ref: "#/components/schemas/Summaries"}
    CompareBinomialRequest:
      type: object
      additionalProperties: false
      required: [arms]
      properties:
        arms:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              prior: {$ref: "#/components/schemas/Beta"}
              data: {$ref: "#/components/schemas/TrialData"}
        goal: {$ref: "#/components/schemas/Goal"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    ComparePoissonRequest:
      type: object
      additionalProperties: false
      required: [arms]
      properties:
        arms:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              prior: {$ref: "#/components/schemas/Gamma"}
              data: {$ref: "#/components/schemas/CountData"}
        goal: {$ref: "#/components/schemas/Goal"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    CompareExponentialRequest:
      type: object
      additionalProperties: false
      required: [arms, goal]
      properties:
        arms:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              prior: {$ref: "#/components/schemas/Gamma"}
              data: {$ref: "#/components/schemas/TimeData"}
        goal: {$ref: "#/components/schemas/Goal"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    CompareNormalRequest:
      type: object
      additionalProperties: false
      required: [arms]
      properties:
        arms:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              prior: {$ref: "#/components/schemas/NormalInvChi2"}
              data: {$ref: "#/components/schemas/MeasurementData"}
        goal: {$ref: "#/components/schemas/Goal"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    CompareRevenueRequest:
      type: object
      additionalProperties: false
      required: [arms]
      properties:
        arms:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              data: {$ref: "#/components/schemas/SalesData"}
        goal: {$ref: "#/components/schemas/Goal"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    ComparePairsRequest:
      type: object
      additionalProperties: false
      required: [arms]
      properties:
        arms:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              data: {$ref: "#/components/schemas/PairData"}
        goal: {$ref: "#/components/schemas/Goal"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    MeasurementData:
      type: object
      oneOf:
        - $ref: "#/components/schemas/Values"
        - $ref: "#/components/schemas/NormalTotals"
        - $ref: "#/components/schemas/Sums"
        - $ref: "#/components/schemas/Estimate"
    Sums:
      type: object
      additionalProperties: false
      required: ["n", sum, sum_squares]
      properties:
        "n": {$ref: "#/components/schemas/SampleSize"}
        sum: {type: number, format: double}
        sum_squares: {type: number, format: double, minimum: 0, description: The sum of each value squared.}
    SalesData:
      type: object
      oneOf:
        - $ref: "#/components/schemas/Spending"
        - $ref: "#/components/schemas/SalesTotals"
    Spending:
      description: What each visitor spent, zeros included.
      type: object
      additionalProperties: false
      required: [values]
      properties:
        values: {$ref: "#/components/schemas/Amounts"}
    SalesTotals:
      type: object
      additionalProperties: false
      required: [visitors, buyers, sum, sum_squares]
      properties:
        visitors: {type: integer, minimum: 0, maximum: 1.0e+15}
        buyers: {type: integer, minimum: 0, maximum: 1.0e+15}
        sum: {type: number, format: double, minimum: 0}
        sum_squares: {type: number, format: double, minimum: 0, description: The sum of each buyer's spend squared.}
    PairData:
      type: object
      oneOf:
        - $ref: "#/components/schemas/Pairs"
        - $ref: "#/components/schemas/PairSums"
    Measures: {type: [number, array], format: double, items: {type: number, format: double}}
    Pairs:
      description: Two measures of each user.
      type: object
      additionalProperties: false
      required: ["y", x]
      properties:
        "y": {$ref: "#/components/schemas/Measures"}
        x: {$ref: "#/components/schemas/Measures"}
    PairSums:
      description: Sums over users of each measure, its square, and their product.
      type: object
      additionalProperties: false
      required: ["n", sum_y, sum_x, sum_yy, sum_xx, sum_xy]
      properties:
        "n": {$ref: "#/components/schemas/SampleSize"}
        sum_y: {type: number, format: double}
        sum_x: {type: number, format: double}
        sum_yy: {type: number, format: double, minimum: 0}
        sum_xx: {type: number, format: double, minimum: 0}
        sum_xy: {type: number, format: double}
    Lift: {type: number, format: double, description: "Relative: 0.02 is a rise of 2%, and −0.02 a fall."}
    SizePerArm: {type: number, format: double, exclusiveMinimum: 0, maximum: 1.0e+15, description: "Units in each arm, or for a rate their exposure."}
    Confidence: {type: number, format: double, exclusiveMinimum: 0.5, exclusiveMaximum: 1, default: 0.95, description: The bar for `prob_better`.}
    Power: {type: number, format: double, minimum: 0.5, exclusiveMaximum: 1, default: 0.8, description: The probability that a true lift passes the bar.}
    PerDay: {type: number, format: double, exclusiveMinimum: 0, description: "Units a day, in both arms together."}
    PlanBinomialRequest:
      description: Give either `lift` or `size_per_arm`.
      type: object
      additionalProperties: false
      required: [baseline]
      properties:
        baseline: {type: number, format: double, exclusiveMinimum: 0, exclusiveMaximum: 1, description: The control's probability.}
        lift: {$ref: "#/components/schemas/Lift"}
        size_per_arm: {$ref: "#/components/schemas/SizePerArm"}
        confidence: {$ref: "#/components/schemas/Confidence"}
        power: {$ref: "#/components/schemas/Power"}
        per_day: {$ref: "#/components/schemas/PerDay"}
    PlanPoissonRequest:
      description: Give either `lift` or `size_per_arm`.
      type: object
      additionalProperties: false
      required: [baseline]
      properties:
        baseline: {type: number, format: double, exclusiveMinimum: 0, description: The control's rate.}
        lift: {$ref: "#/components/schemas/Lift"}
        size_per_arm: {$ref: "#/components/schemas/SizePerArm"}
        confidence: {$ref: "#/components/schemas/Confidence"}
        power: {$ref: "#/components/schemas/Power"}
        per_day: {$ref: "#/components/schemas/PerDay"}
    PlanNormalRequest:
      description: Give either `lift` or `size_per_arm`.
      type: object
      additionalProperties: false
      required: [baseline, sd]
      properties:
        baseline: {type: number, format: double, description: The control's mean.}
        sd: {type: number, format: double, exclusiveMinimum: 0, description: That of one unit's value.}
        lift: {$ref: "#/components/schemas/Lift"}
        size_per_arm: {$ref: "#/components/schemas/SizePerArm"}
        confidence: {$ref: "#/components/schemas/Confidence"}
        power: {$ref: "#/components/schemas/Power"}
        per_day: {$ref: "#/components/schemas/PerDay"}
    Plan:
      type: object
      required: [size_per_arm, lift, confidence, power]
      properties:
        size_per_arm: {$ref: "#/components/schemas/SizePerArm"}
        lift: {$ref: "#/components/schemas/Lift"}
        days: {type: [number, "null"], format: double, description: "Whole days, if `per_day` was given."}
        confidence: {$ref: "#/components/schemas/Confidence"}
        power: {$ref: "#/components/schemas/Power"}
    BetaComparison:
      type: object
      required: [goal, arms, warnings]
      properties:
        goal: {$ref: "#/components/schemas/Goal"}
        arms:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Verdict"
              - type: object
                required: [posterior]
                properties:
                  posterior: {$ref: "#/components/schemas/Beta"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    GammaComparison:
      type: object
      required: [goal, arms, warnings]
      properties:
        goal: {$ref: "#/components/schemas/Goal"}
        arms:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Verdict"
              - type: object
                required: [posterior]
                properties:
                  posterior: {$ref: "#/components/schemas/Gamma"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    NormalInvChi2Comparison:
      type: object
      required: [goal, arms, warnings]
      properties:
        goal: {$ref: "#/components/schemas/Goal"}
        arms:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Verdict"
              - type: object
                required: [posterior]
                properties:
                  posterior:
                    description: "`null` for an arm that is given as an estimate."
                    oneOf: [$ref: "#/components/schemas/NormalInvChi2", type: "null"]
        warnings: {$ref: "#/components/schemas/Warnings"}
    StudentTComparison:
      type: object
      required: [goal, arms, warnings]
      properties:
        goal: {$ref: "#/components/schemas/Goal"}
        arms:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Verdict"
              - type: object
                required: [posterior]
                properties:
                  posterior: {$ref: "#/components/schemas/StudentT"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    RevenueComparison:
      type: object
      required: [goal, arms, warnings]
      properties:
        goal: {$ref: "#/components/schemas/Goal"}
        arms:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Verdict"
              - type: object
                required: [posterior]
                properties:
                  posterior:
                    type: object
                    required: [buying, mean_spend]
                    properties:
                      buying: {$ref: "#/components/schemas/Beta"}
                      mean_spend: {$ref: "#/components/schemas/InverseGamma"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Name: {type: [string, number], maxLength: 1000, description: A number is taken for the text that it is written as.}
    Estimate:
      type: object
      additionalProperties: false
      required: [estimate, se]
      properties:
        estimate: {type: number, format: double}
        se: {type: number, format: double, exclusiveMinimum: 0, description: Its standard error.}
    PoolPoissonRequest:
      type: object
      additionalProperties: false
      required: [units]
      properties:
        units:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              data: {$ref: "#/components/schemas/CountData"}
        goal: {$ref: "#/components/schemas/Goal"}
        top: {$ref: "#/components/schemas/Top"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    PoolBinomialRequest:
      type: object
      additionalProperties: false
      required: [units]
      properties:
        units:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              data: {$ref: "#/components/schemas/TrialData"}
        goal: {$ref: "#/components/schemas/Goal"}
        top: {$ref: "#/components/schemas/Top"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    PoolNormalRequest:
      type: object
      additionalProperties: false
      required: [units]
      properties:
        units:
          type: array
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name, data]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              data: {$ref: "#/components/schemas/Estimate"}
        goal: {$ref: "#/components/schemas/Goal"}
        top: {$ref: "#/components/schemas/Top"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    Top: {type: integer, minimum: 1, maximum: 100000, default: 1, description: The worst rank that `prob_top` counts.}
    Summarised:
      type: object
      required: [summary]
      properties:
        summary: {$ref: "#/components/schemas/Summaries"}
    Pooled:
      type: object
      required: [goal, population, new_unit, units, warnings]
      properties:
        goal: {$ref: "#/components/schemas/Goal"}
        population: {$ref: "#/components/schemas/Summarised"}
        new_unit: {$ref: "#/components/schemas/Summarised"}
        units:
          type: array
          items:
            type: object
            required: [name, summary, rank, prob_top]
            properties:
              name: {type: string}
              summary: {$ref: "#/components/schemas/Summaries"}
              rank:
                description: From seeded draws. Rank 1 is the best by `goal`.
                type: object
                required: [median, lower, upper]
                properties:
                  median: {type: integer}
                  lower: {type: integer}
                  upper: {type: integer}
              prob_top: {$ref: "#/components/schemas/Probability"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    AnomalyRequest:
      type: object
      additionalProperties: false
      required: [history, current]
      properties:
        history: {$ref: "#/components/schemas/CountData"}
        current: {$ref: "#/components/schemas/CountData"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    AnomalyBinomialRequest:
      type: object
      additionalProperties: false
      required: [history, current]
      properties:
        history: {$ref: "#/components/schemas/TrialData"}
        current: {$ref: "#/components/schemas/TrialData"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    Anomalies:
      type: object
      required: [current, incidents, warnings]
      properties:
        current:
          type: array
          items:
            description: The predictive probabilities of a count as high, and as low, as the one seen.
            type: object
            required: [summary, at_least, at_most]
            properties:
              summary: {$ref: "#/components/schemas/Summaries"}
              at_least: {$ref: "#/components/schemas/Probability"}
              at_most: {$ref: "#/components/schemas/Probability"}
        incidents:
          description: The past periods that were taken for incidents, and so not for signs of what is ordinary.
          type: array
          items:
            type: object
            required: [period, observed, expected]
            properties:
              period: {type: integer, description: "Its place in the history, from 1."}
              observed: {type: number, format: double, description: Its count.}
              expected: {type: number, format: double, description: The mean count of an ordinary period of its size.}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Belief:
      type: object
      oneOf:
        - $ref: "#/components/schemas/IntervalBelief"
        - $ref: "#/components/schemas/MomentBelief"
    IntervalBelief:
      description: An equal-tailed interval.
      type: object
      additionalProperties: false
      required: [lower, upper]
      properties:
        lower: {type: number, format: double}
        upper: {type: number, format: double}
        level: {type: number, format: double, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.95}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    MomentBelief:
      type: object
      additionalProperties: false
      required: [mean, sd]
      properties:
        mean: {type: number, format: double}
        sd: {type: number, format: double, exclusiveMinimum: 0}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    GammaPrior:
      type: object
      required: [prior, summary]
      properties:
        prior: {$ref: "#/components/schemas/Gamma"}
        summary: {$ref: "#/components/schemas/Summaries"}
    BetaPrior:
      type: object
      required: [prior, summary]
      properties:
        prior: {$ref: "#/components/schemas/Beta"}
        summary: {$ref: "#/components/schemas/Summaries"}
    NormalPrior:
      type: object
      required: [prior, summary]
      properties:
        prior: {$ref: "#/components/schemas/Normal"}
        summary: {$ref: "#/components/schemas/Summaries"}
    ScaledInvChi2Prior:
      type: object
      required: [prior, summary]
      properties:
        prior: {$ref: "#/components/schemas/VarianceDistribution"}
        summary: {$ref: "#/components/schemas/Summaries"}
    ItemID: {type: [string, number], maxLength: 1000, description: Given back with the item's reply.}
    BatchRequest:
      type: object
      additionalProperties: false
      required: [requests]
      properties:
        requests:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [path, body]
            properties:
              id: {$ref: "#/components/schemas/ItemID"}
              path: {type: string}
              body: {type: object, additionalProperties: true, description: Validated as that route validates it.}
    BatchReply:
      type: object
      required: [replies]
      properties:
        replies:
          description: In request order, each exactly what its route would have answered.
          type: array
          items:
            type: object
            required: [status, body]
            properties:
              id: {$ref: "#/components/schemas/ItemID"}
              status: {type: integer, description: 503 if the deadline came first.}
              body: {type: object, additionalProperties: true}

    # Models

    ModelText: {type: string, description: "A model in the notation, of at most 100,000 characters."}
    Table:
      description: |
        An object of columns (lists) and constants (bare values), or a list of row objects. A cell is a number,
        a label, `true`, `false`, or `null` for missing. Columns that the model does not name are ignored.
      type: [object, array]
      additionalProperties: true
      items: {type: object}
    TableFile: {type: string, format: binary, description: "A CSV, JSON, JSON Lines, Parquet or `.xlsx` file, which may be gzipped."}
    Method:
      description: "`auto` is exact where the model is conjugate, and otherwise `nuts`. `quap` is the quadratic approximation."
      type: string
      enum: [auto, nuts, quap]
      default: auto
    MethodUsed: {type: string, enum: [exact, nuts, quap]}
    Chains: {type: integer, minimum: 1, maximum: 64, default: 4}
    DrawsPerChain: {type: integer, minimum: 1, maximum: 1000000, default: 1000, description: Kept draws in each chain.}
    Include:
      description: What to add to the reply.
      type: array
      items: {type: string, enum: [draws, loo, checks, states, plots, fit, log_likelihood, prediction_draws, derived_draws]}
    IncludeDraws:
      description: What to add to the reply.
      type: array
      items: {type: string, enum: [prediction_draws, derived_draws]}
    Questions:
      description: |
        Statements in the notation, worked out in each draw, such as `total = sum(y)`. `sum` and `mean` range over the new rows,
        or else over the fitted ones, and `given(mu, x = 1)` sets a column.
      type: string
    ChainDraws:
      description: By chain, and then by iteration. A stored fit has one chain.
      type: array
      items:
        type: array
        items: {$ref: "#/components/schemas/Figure"}
    DrawsByName:
      description: For each quantity, its draws.
      type: object
      additionalProperties: {$ref: "#/components/schemas/ChainDraws"}
    PredictionDraws:
      description: For each new row, the draws of what is predicted there.
      type: array
      items: {$ref: "#/components/schemas/DrawsByName"}
    PreviewRequest:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        data: {$ref: "#/components/schemas/Table"}
    PreviewForm:
      type: object
      required: [data]
      properties:
        data: {$ref: "#/components/schemas/TableFile"}
    Preview:
      type: object
      required: [rows, columns]
      properties:
        rows: {type: integer}
        columns:
          type: array
          items:
            type: object
            required: [name, holds, missing, first]
            properties:
              name: {type: string}
              holds: {type: string, enum: [numbers, dates, labels, other]}
              missing: {type: integer}
              first: {type: array, items: {type: string}, description: Up to five values. A missing one is empty.}
              problem: {type: string, description: Why an `other` column cannot be used as numbers.}
              note: {type: string, description: "Why its numbers may not be what they seem, as with 20250131."}
    DraftRequest:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        data: {$ref: "#/components/schemas/Table"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        predictors: {$ref: "#/components/schemas/Predictors"}
        groups: {$ref: "#/components/schemas/Groups"}
        family: {$ref: "#/components/schemas/OutcomeFamily"}
        event: {$ref: "#/components/schemas/OutcomeEvent"}
        horizon: {$ref: "#/components/schemas/Horizon"}
    DraftForm:
      type: object
      required: [data]
      properties:
        data: {$ref: "#/components/schemas/TableFile"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        predictors: {$ref: "#/components/schemas/Predictors"}
        groups: {$ref: "#/components/schemas/Groups"}
        family: {$ref: "#/components/schemas/OutcomeFamily"}
        event: {$ref: "#/components/schemas/OutcomeEvent"}
        horizon: {$ref: "#/components/schemas/Horizon"}
    Predictors: {type: array, maxItems: 100, items: {type: string}}
    Outcome: {type: string, description: "The column to predict. Without it one is guessed, and so are predictors unless some are named."}
    Groups: {type: array, maxItems: 100, items: {type: string}, description: "Columns that get pooled effects, as any of over five labels does."}
    OutcomeFamily:
      description: The default is `binary` for two labels or for 0s and 1s, `categorical` for more labels, and otherwise `continuous`.
      type: string
      enum: [continuous, robust, positive, proportion, count, binary, ordered, categorical]
    OutcomeEvent: {type: string, description: "The value of a `binary` outcome whose chance is modelled. The default is the later of two."}
    Horizon:
      description: >-
        The steps to forecast after the last outcome, along a predictor of dates. The default is the dates that await an outcome, or else
        a quarter of the dates, up to 12, or 0 if they are irregular.
      type: integer
      minimum: 0
      maximum: 1000
    Draft:
      type: object
      required: [formula, model, outcome, predictors, groups, family, warnings]
      properties:
        formula: {type: string, description: "The regression in one line, with a statement for each predictor that is imputed."}
        model: {$ref: "#/components/schemas/ModelText"}
        outcome: {type: string}
        predictors: {$ref: "#/components/schemas/Names"}
        groups: {$ref: "#/components/schemas/Names"}
        family: {$ref: "#/components/schemas/OutcomeFamily"}
        event: {$ref: "#/components/schemas/OutcomeEvent"}
        horizon: {$ref: "#/components/schemas/Horizon"}
        values: {type: array, items: {type: string}, description: The values of the outcome that could be the `event`.}
        forecast: {type: string, description: "A CSV of rows after the last outcome, to send to `fit` as `predict`."}
        warnings: {$ref: "#/components/schemas/Warnings"}
    CheckRequest:
      type: object
      additionalProperties: false
      required: [model]
      properties:
        model: {$ref: "#/components/schemas/ModelText"}
        data: {$ref: "#/components/schemas/Table"}
    CheckForm:
      type: object
      required: [model]
      properties:
        model: {$ref: "#/components/schemas/ModelText"}
        data: {$ref: "#/components/schemas/TableFile"}
    FitRequest:
      type: object
      additionalProperties: false
      required: [model]
      properties:
        model: {$ref: "#/components/schemas/ModelText"}
        data: {$ref: "#/components/schemas/Table"}
        method: {$ref: "#/components/schemas/Method"}
        chains: {$ref: "#/components/schemas/Chains"}
        draws: {$ref: "#/components/schemas/DrawsPerChain"}
        seed: {$ref: "#/components/schemas/Seed"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        include: {$ref: "#/components/schemas/Include"}
        derive: {$ref: "#/components/schemas/Questions"}
        plot: {$ref: "#/components/schemas/Plot"}
        predictor: {$ref: "#/components/schemas/Predictor"}
        predict:
          description: New rows to predict.
          type: object
          additionalProperties: false
          required: [data]
          properties:
            data: {$ref: "#/components/schemas/Table"}
    FitForm:
      description: "`summary` is JSON text. `include` is a part for each name, names with commas between, or JSON. An empty part is left out."
      type: object
      required: [model]
      properties:
        model: {$ref: "#/components/schemas/ModelText"}
        data: {$ref: "#/components/schemas/TableFile"}
        method: {$ref: "#/components/schemas/Method"}
        chains: {$ref: "#/components/schemas/Chains"}
        draws: {$ref: "#/components/schemas/DrawsPerChain"}
        seed: {$ref: "#/components/schemas/Seed"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        include: {$ref: "#/components/schemas/Include"}
        derive: {$ref: "#/components/schemas/Questions"}
        plot: {$ref: "#/components/schemas/Plot"}
        predictor: {$ref: "#/components/schemas/Predictor"}
        predict: {$ref: "#/components/schemas/TableFile"}
    Plot:
      description: |
        What is drawn for `Accept: image/svg+xml`. The default is `curve` if there is a `predictor`, and otherwise `forest` for a fit
        and `predictive` for a simulation. Only a simulation has `predictive`, and it has no `trace`, `rank`, `checks` or `mixture`.
      type: string
      enum: [forest, trace, rank, checks, curve, series, mixture, derived, predictive]
    Predictor:
      description: The column along which the curve runs.
      type: string
    Picture:
      description: A plot of the reply, with its warnings beneath.
      type: string
    Names:
      type: array
      items: {type: string}
    Reading:
      type: object
      required: [model, latex, parameters, outcomes, columns_needed, method, warnings]
      properties:
        model: {type: string, description: "The model as understood, in the plain spelling, with implied truncations written out."}
        latex: {type: string}
        parameters: {$ref: "#/components/schemas/Names"}
        outcomes: {$ref: "#/components/schemas/Names"}
        columns: {type: array, items: {type: string}, description: "With data, those of their columns that the model uses."}
        columns_needed: {$ref: "#/components/schemas/Names"}
        method: {$ref: "#/components/schemas/MethodUsed"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    FitReply:
      type: object
      required: [method, model, summary, diagnostics, observations, warnings]
      properties:
        method: {$ref: "#/components/schemas/MethodUsed"}
        model: {type: string, description: The model as understood.}
        summary: {$ref: "#/components/schemas/Summaries"}
        diagnostics: {$ref: "#/components/schemas/Diagnostics"}
        observations:
          description: The rows of each outcome, and how many of them were missing.
          type: array
          items:
            type: object
            required: [name, rows, missing]
            properties:
              name: {type: string}
              rows: {type: integer}
              missing: {type: integer}
              conditioned: {type: integer, description: "Those that are taken as given, since their lags do not exist."}
              incomplete: {type: integer, description: "Those that are left out, since they lack a predictor."}
        warnings: {$ref: "#/components/schemas/Warnings"}
        loo: {$ref: "#/components/schemas/LOO"}
        checks: {$ref: "#/components/schemas/Checks"}
        states:
          description: For each discrete unknown, the posterior probability of each of its states.
          type: object
          additionalProperties:
            type: object
            required: [states, labels, probabilities]
            properties:
              states: {type: array, items: {type: number, format: double}}
              labels: {$ref: "#/components/schemas/Names"}
              probabilities:
                description: A list for each label or row, or just one for an unknown that stands alone.
                type: array
                items: {type: array, items: {$ref: "#/components/schemas/Figure"}}
        plots:
          description: |
            Every plot that suits the fit. One with no `svg` must be asked for by its `plot` and `predictor`: it would
            have added much to the fit's time, or it cannot be drawn, and then its refusal says why.
          type: array
          items:
            type: object
            required: [plot]
            properties:
              plot: {$ref: "#/components/schemas/Plot"}
              predictor: {$ref: "#/components/schemas/Predictor"}
              svg: {$ref: "#/components/schemas/Picture"}
        fit: {$ref: "#/components/schemas/PortableFit"}
        predictions: {$ref: "#/components/schemas/Predictions"}
        derived: {$ref: "#/components/schemas/Summaries"}
        draws: {$ref: "#/components/schemas/DrawsByName"}
        prediction_draws: {$ref: "#/components/schemas/PredictionDraws"}
        derived_draws: {$ref: "#/components/schemas/DrawsByName"}
        log_likelihood:
          description: For each row or group that `loo` leaves out, its log likelihood in each draw.
          type: array
          items: {$ref: "#/components/schemas/ChainDraws"}
    Events:
      description: |
        Server-sent events. `progress` comes a few times a second, with `phase` and, while chains run, `try`, `chain`,
        `iteration` and `iterations`. Then comes one `result`, with the JSON reply, or one `problem`.
      type: string
    Text:
      description: The reply laid out for a terminal, and rounded. The layout may change, so programs should read the JSON.
      type: string

    PredictionsTable:
      description: |
        A row for each new row, with `.row` and then columns such as `y.mean`. The header `Bayesd-Converged` has the fit's verdict,
        and `Bayesd-Warnings` the codes of any warnings.
      type: string
    DrawsTable:
      description: A row for each draw, with `.chain`, `.iteration` and `.draw`. The header `Bayesd-Converged` has the verdict.
      type: string
    LOO:
      description: The expected log predictive density of rows left out, by Pareto-smoothed importance sampling.
      type: object
      required: [elpd, se, p_loo, max_pareto_k, high_pareto_k, waic, outcomes, rows, left_out]
      properties:
        elpd: {$ref: "#/components/schemas/Figure"}
        se: {$ref: "#/components/schemas/Figure"}
        p_loo: {$ref: "#/components/schemas/Figure"}
        max_pareto_k: {$ref: "#/components/schemas/Figure"}
        high_pareto_k:
          type: array
          description: The first 100 rows whose estimate is unreliable.
          items:
            type: object
            required: [outcome, row, pareto_k]
            properties:
              outcome: {type: string}
              row: {type: integer}
              pareto_k: {$ref: "#/components/schemas/Figure"}
        waic: {$ref: "#/components/schemas/WAIC"}
        outcomes: {$ref: "#/components/schemas/Names"}
        rows: {type: integer}
        left_out: {type: string, description: "In words, what was left out, and what could still predict it."}
    WAIC:
      type: object
      required: [elpd, se, p_waic]
      properties:
        elpd: {$ref: "#/components/schemas/Figure"}
        se: {$ref: "#/components/schemas/Figure"}
        p_waic: {$ref: "#/components/schemas/Figure"}
    Checks:
      description: Posterior predictive checks, by outcome.
      type: object
      additionalProperties: {$ref: "#/components/schemas/OutcomeChecks"}
    OutcomeChecks:
      type: object
      required: [mean, sd, min, max, share_of_zeros, coverage]
      properties:
        mean: {$ref: "#/components/schemas/Statistic"}
        sd: {$ref: "#/components/schemas/Statistic"}
        min: {$ref: "#/components/schemas/Statistic"}
        max: {$ref: "#/components/schemas/Statistic"}
        share_of_zeros: {$ref: "#/components/schemas/Statistic"}
        coverage:
          type: array
          description: The share of the rows that lie in their predictive interval.
          items:
            type: object
            required: [level, share]
            properties:
              level: {$ref: "#/components/schemas/Probability"}
              share: {$ref: "#/components/schemas/Probability"}
    Statistic:
      description: A figure of the data, and the shares of replicated data sets in which it is as high, and as low.
      type: object
      required: [observed, replicated, at_least, at_most]
      properties:
        observed: {$ref: "#/components/schemas/Figure"}
        replicated: {$ref: "#/components/schemas/Summary"}
        at_least: {$ref: "#/components/schemas/Probability"}
        at_most: {$ref: "#/components/schemas/Probability"}
    PortableFit:
      description: All that predicting needs, and no more of the data than that. Store it as it is.
      type: object
      additionalProperties: false
      required: [format, model, columns, constants, statistics, labels, converged, draws, quantities]
      properties:
        format: {type: integer, enum: [1, 2]}
        model: {$ref: "#/components/schemas/ModelText"}
        columns: {$ref: "#/components/schemas/Names"}
        constants:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [name]
            properties:
              name: {type: string}
              number: {type: number, format: double}
              label: {type: string}
        statistics:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [of, value]
            properties:
              of: {type: string}
              value: {type: number, format: double}
        labels:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [of, values]
            properties:
              of: {type: string}
              values: {$ref: "#/components/schemas/Names"}
        categories:
          description: The labels of each outcome whose values are labels.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [of, values]
            properties:
              of: {type: string}
              values: {type: array, items: {type: string}}
        groups:
          description: What predictions must know of a parameter's groups.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [of]
            properties:
              of: {type: string}
              are_rows: {type: boolean, description: Each group had one row.}
              predictors:
                description: For each predictor in the prior, a digest of its value in each group.
                type: array
                items:
                  type: object
                  additionalProperties: false
                  required: [of, digests]
                  properties:
                    of: {type: string}
                    digests: {type: array, items: {type: integer, minimum: 0, maximum: 2147483647}}
        styles:
          description: How columns were written, where new rows could be read in another way.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [of]
            properties:
              of: {type: string}
              dates: {type: string, enum: [plain, day_first, month_first, month_year]}
              decimal: {type: string, enum: [".", ","]}
              thousands: {type: string, enum: [".", ","]}
              unit: {type: string, description: "A currency, or `%`."}
              codes: {type: boolean}
        clocks:
          description: For each index that puts rows in order, where its steps began and ended.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [of, step, rows, panels]
            properties:
              of: {type: string}
              step: {type: number, format: double}
              is_file_order: {type: boolean}
              rows: {type: integer, minimum: 0, maximum: 2000000000}
              panels:
                type: array
                items:
                  type: object
                  additionalProperties: false
                  required: [label, first, last, steps]
                  properties:
                    label: {type: string}
                    first: {type: number, format: double}
                    last: {type: number, format: double}
                    steps: {type: integer, minimum: 1, maximum: 2000000000}
        origins:
          description: The time at which each subject's differential equation starts.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [of, subject, time]
            properties:
              of: {type: string}
              subject: {type: string}
              time: {type: number, format: double}
        places:
          description: The points of each smooth function, by dimension.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [of, points]
            properties:
              of: {type: string}
              points: {type: array, items: {type: array, items: {type: number, format: double}}}
        converged: {type: boolean}
        draws: {type: integer, minimum: 1, maximum: 64000000}
        quantities: {$ref: "#/components/schemas/StoredDraws"}
        carried: {$ref: "#/components/schemas/StoredDraws"}
    StoredDraws:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [name, draws]
        properties:
          name: {type: string}
          draws: {type: string, description: "Little-endian float64, in base64."}
    PredictRequest:
      type: object
      additionalProperties: false
      required: [fit]
      properties:
        fit: {$ref: "#/components/schemas/PortableFit"}
        derive: {$ref: "#/components/schemas/Questions"}
        include: {$ref: "#/components/schemas/IncludeDraws"}
        data: {$ref: "#/components/schemas/Table"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    PredictForm:
      type: object
      required: [fit]
      properties:
        fit: {$ref: "#/components/schemas/PortableFit"}
        derive: {$ref: "#/components/schemas/Questions"}
        include: {$ref: "#/components/schemas/IncludeDraws"}
        data: {$ref: "#/components/schemas/TableFile"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
        seed: {$ref: "#/components/schemas/Seed"}
    PredictReply:
      type: object
      required: [warnings]
      properties:
        predictions: {$ref: "#/components/schemas/Predictions"}
        derived: {$ref: "#/components/schemas/Summaries"}
        prediction_draws: {$ref: "#/components/schemas/PredictionDraws"}
        derived_draws: {$ref: "#/components/schemas/DrawsByName"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Candidates:
      type: array
      minItems: 2
      items:
        type: object
        additionalProperties: false
        required: [name, model]
        properties:
          name: {$ref: "#/components/schemas/Name"}
          model: {$ref: "#/components/schemas/ModelText"}
    ModelsRequest:
      type: object
      additionalProperties: false
      required: [models, data]
      properties:
        models: {$ref: "#/components/schemas/Candidates"}
        data: {$ref: "#/components/schemas/Table"}
        method: {$ref: "#/components/schemas/Method"}
        chains: {$ref: "#/components/schemas/Chains"}
        draws: {$ref: "#/components/schemas/DrawsPerChain"}
        seed: {$ref: "#/components/schemas/Seed"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
    ModelsForm:
      type: object
      required: [models, data]
      properties:
        models: {$ref: "#/components/schemas/Candidates"}
        data: {$ref: "#/components/schemas/TableFile"}
        method: {$ref: "#/components/schemas/Method"}
        chains: {$ref: "#/components/schemas/Chains"}
        draws: {$ref: "#/components/schemas/DrawsPerChain"}
        seed: {$ref: "#/components/schemas/Seed"}
        summary: {$ref: "#/components/schemas/SummaryOptions"}
    ModelsReply:
      type: object
      required: [models, warnings]
      properties:
        models:
          type: array
          description: In request order. Differences are from the best, and weights are those of stacking.
          items:
            type: object
            required: [name, method, loo, elpd_difference, se_difference, weight, diagnostics, warnings]
            properties:
              name: {type: string}
              method: {$ref: "#/components/schemas/MethodUsed"}
              loo: {$ref: "#/components/schemas/LOO"}
              elpd_difference: {$ref: "#/components/schemas/Figure"}
              se_difference: {$ref: "#/components/schemas/Figure"}
              weight: {$ref: "#/components/schemas/Figure"}
              diagnostics: {$ref: "#/components/schemas/Diagnostics"}
              warnings: {$ref: "#/components/schemas/Warnings"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Predictions:
      description: For each new row, a summary of each quantity that varies by row, and of each outcome.
      type: array
      items: {$ref: "#/components/schemas/Summaries"}
    Diagnostics:
      description: The fields that are not required describe the sampler's last try, and come with `nuts` only.
      type: object
      required: [converged, divergences, gradient_evaluations]
      properties:
        converged: {type: boolean, description: "Whether the summaries can be trusted. If not, `warnings` says why."}
        divergences: {type: integer}
        gradient_evaluations: {type: integer, description: "Over all chains and tries, warm-up included."}
        max_rhat: {$ref: "#/components/schemas/Figure"}
        min_ess_bulk: {$ref: "#/components/schemas/Figure"}
        min_ess_tail: {$ref: "#/components/schemas/Figure"}
        min_ebfmi: {$ref: "#/components/schemas/Figure"}
        max_depth_hits: {type: integer}
        trajectories: {type: string, enum: [quarter_turns, no_u_turn]}
        tries: {type: integer}
        warmup: {type: integer}
        thin: {type: integer}
        target_accept: {type: number, format: double}
        step_sizes:
          type: array
          items: {$ref: "#/components/schemas/Figure"}

    # Summaries

    SummaryOptions:
      description: Each option applies to every quantity of the reply.
      type: object
      additionalProperties: false
      properties:
        level: {type: number, format: double, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.95, description: The mass of both intervals.}
        quantiles:
          type: array
          maxItems: 1000
          items: {type: number, format: double, exclusiveMinimum: 0, exclusiveMaximum: 1}
        thresholds:
          description: 'A list for every quantity, or lists by quantity, such as `{"ratio": [1.02]}`.'
          type: [array, object]
          maxItems: 1000
          items: {type: number, format: double}
          maxProperties: 100
          additionalProperties: {type: array, maxItems: 1000, items: {type: number, format: double}}
        density_points:
          description: The size of an even grid over the central 99.8%. A count has whole numbers only, so may have fewer.
          type: integer
          minimum: 0
          maximum: 10000
          default: 0
        draws:
          description: Random draws. Those of a reply's quantities at one position are drawn together.
          type: integer
          minimum: 0
          maximum: 1000000
          default: 0
    Summaries:
      description: A summary for each quantity, by name.
      type: object
      additionalProperties: {$ref: "#/components/schemas/Summary"}
    Figure:
      description: "`null` where it does not exist or is infinite."
      type: [number, "null"]
      format: double
    Probability: {type: number, format: double, minimum: 0, maximum: 1}
    Summary:
      description: |
        One quantity, from its closed form or from random draws. Draws from Markov chains add `mcse_mean`,
        `ess_bulk`, `ess_tail` and `rhat` (Vehtari et al. 2021), which are `null` for a constant quantity
        and for chains of fewer than 4 draws. If any draw is not a number, every figure is `null` and
        `thresholds` is empty.
      type: object
      required: [mean, sd, median, interval, quantiles, thresholds]
      properties:
        mean: {$ref: "#/components/schemas/Figure"}
        sd: {$ref: "#/components/schemas/Figure"}
        median: {$ref: "#/components/schemas/Figure"}
        mode:
          description: The boundary for a J-shaped density; `null` for a flat or U-shaped one. Absent from a summary of draws.
          type: [number, "null"]
          format: double
        interval: {$ref: "#/components/schemas/Interval"}
        hdi: {$ref: "#/components/schemas/Interval"}
        quantiles:
          type: array
          items:
            description: For a count, the smallest k with P(X ≤ k) ≥ p.
            type: object
            required: [p, value]
            properties:
              p: {$ref: "#/components/schemas/Probability"}
              value: {$ref: "#/components/schemas/Figure"}
        thresholds:
          type: array
          items:
            description: P(X < value), P(X = value) and P(X > value), each accurate on its own in a far tail.
            type: object
            required: [value, below, at, above]
            properties:
              value: {type: number, format: double}
              below: {$ref: "#/components/schemas/Probability"}
              at: {$ref: "#/components/schemas/Probability"}
              above: {$ref: "#/components/schemas/Probability"}
        density:
          type: array
          items:
            type: object
            required: [value, density]
            properties:
              value: {type: number, format: double}
              density: {$ref: "#/components/schemas/Figure"}
        draws:
          description: In a summary of draws, an evenly thinned selection, from the same positions for every quantity.
          type: array
          items: {$ref: "#/components/schemas/Figure"}
        mcse_mean:
          description: The Monte Carlo standard error of `mean`.
          type: [number, "null"]
          format: double
        ess_bulk:
          description: The effective sample size of the rank-normalised draws.
          type: [number, "null"]
          format: double
        ess_tail:
          description: The smaller of the effective sample sizes of the 5% and 95% quantiles.
          type: [number, "null"]
          format: double
        rhat:
          description: |
            Rank-normalised split R-hat, the greater of bulk and folded; near 1 when the chains agree.
            Infinite, and so `null`, when they are stuck at different values.
          type: [number, "null"]
          format: double
    Interval:
      description: |
        `interval` is equal-tailed. `hdi` is the shortest; its ends are `null` for a U-shaped density,
        whose highest region is not one interval.
      type: object
      required: [level, lower, upper]
      properties:
        level: {$ref: "#/components/schemas/Probability"}
        lower: {$ref: "#/components/schemas/Figure"}
        upper: {$ref: "#/components/schemas/Figure"}

    # Warnings, problems and probes

    Warnings:
      description: Advice that does not invalidate the answer.
      type: array
      items:
        type: object
        required: [code, detail]
        properties:
          code: {type: string, description: "Stable, for programs to act on; later releases may add codes."}
          detail: {type: string}
    Problem:
      description: An RFC 9457 problem document.
      type: object
      required: [title, status, detail, errors]
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors:
          type: array
          items:
            type: object
            required: [pointer, detail]
            properties:
              pointer: {type: string, description: A JSON pointer into the request.}
              detail: {type: string}
              line: {type: integer, description: "In model text, from 1."}
              column: {type: integer, description: "In model text, from 1, in characters."}
              row: {type: integer, description: "In data, from 1."}
    Status:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [ok]}
