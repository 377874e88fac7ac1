"""One fit by PyMC, with its defaults and every core. It prints the least bulk ESS.

python benchmarks/pymc_fits.py MODEL DATA.csv SEED
"""

import os
import sys

import arviz
import pandas
import pymc


def eight_schools(data: pandas.DataFrame) -> None:
    mu, tau = pymc.Normal("mu", 0, 5), pymc.HalfCauchy("tau", 5)
    theta = pymc.Deterministic("theta", mu + tau * pymc.Normal("z", 0, 1, shape=len(data)))
    pymc.Normal("y", theta, data.sigma.to_numpy(), observed=data.y)


def rats(data: pandas.DataFrame) -> None:
    rat, names = pandas.factorize(data.rat)
    alpha_c, beta_c = pymc.Normal("alpha_c", 0, 1000), pymc.Normal("beta_c", 0, 1000)
    tau_c, tau_a, tau_b = (pymc.Gamma(f"tau_{x}", 0.001, 0.001) for x in "cab")
    alpha = pymc.Normal("alpha", alpha_c, tau=tau_a, shape=len(names))
    beta = pymc.Normal("beta", beta_c, tau=tau_b, shape=len(names))
    pymc.Normal("y", alpha[rat] + beta[rat] * (data.x.to_numpy() - 22), tau=tau_c, observed=data.y)
    pymc.Deterministic("sigma", tau_c**-0.5)
    pymc.Deterministic("alpha0", alpha_c - 22 * beta_c)


def kidiq(data: pandas.DataFrame) -> None:
    b1, b2, b3 = (pymc.Flat(f"b{k}") for k in (1, 2, 3))
    mean = b1 + b2 * data.mom_hs.to_numpy() + b3 * data.mom_iq.to_numpy()
    pymc.Normal("kid_score", mean, pymc.HalfCauchy("sigma", 2.5), observed=data.kid_score)


if __name__ == "__main__":
    model, path, seed = sys.argv[1:]
    with pymc.Model():
        {x.__name__: x for x in (eight_schools, rats, kidiq)}[model](pandas.read_csv(path))
        trace = pymc.sample(
            chains=4,
            cores=os.cpu_count(),
            random_seed=int(seed),
            progressbar=False,
            compute_convergence_checks=False,
        )
    print(arviz.summary(trace).ess_bulk.min())
