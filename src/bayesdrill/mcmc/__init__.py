"""Samplers over the model notation, and their diagnostics. See docs/mcmc.md."""

from bayesdrill.chains.criteria import dic, psis_loo, waic
from bayesdrill.chains.data_table import DataTable, read_table
from bayesdrill.chains.diagnostics import problems
from bayesdrill.chains.summaries import summarise
from bayesdrill.mcmc.assessment import assess, criteria_of
from bayesdrill.mcmc.direct import envelope_rejection, tolerance_abc
from bayesdrill.mcmc.formulas import (
    autocorrelations,
    effective_size,
    equal_tailed_interval,
    gelman_rubin,
    geweke,
    predictive_p_value,
    shortest_interval,
)
from bayesdrill.mcmc.program import Program
from bayesdrill.mcmc.runner import Fit, sample
from bayesdrill.mcmc.steps import Move, Update

__all__ = [
    "DataTable",
    "Fit",
    "Move",
    "Program",
    "Update",
    "assess",
    "autocorrelations",
    "criteria_of",
    "dic",
    "effective_size",
    "envelope_rejection",
    "equal_tailed_interval",
    "gelman_rubin",
    "geweke",
    "predictive_p_value",
    "problems",
    "psis_loo",
    "read_table",
    "sample",
    "shortest_interval",
    "summarise",
    "tolerance_abc",
    "waic",
]
