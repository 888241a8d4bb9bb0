"""Demand that changes. Entries are laid out for each flow's peak, and a rate is the share of that."""

import numpy as np

from ...tracks import values_at
from ..prepare import Prepared
from ..settings import Settings, peak
from .keys import KeyTable
from .layout import ROWS


def entry_rates(prepared: Prepared, settings: Settings, keys: KeyTable) -> np.ndarray:
    """Trips from buildings follow the sum of those from the edges."""
    entries, ways = prepared.fixed["entries"], prepared.network.carriageways
    rates, at_edge = ROWS.zeros(len(entries)), entries["driveway"] < 0
    if settings.flow is None:
        return rates
    roads = [ways[way].link.runs[0].road for way in prepared.fixed["lanes"]["carriageway"][entries["lane"][at_edge]]]
    flows = [settings.flow_into(road) for road in roads]
    samples = np.arange(max(map(np.size, flows)))
    total = np.zeros(len(samples))
    for flow in {id(flow): flow for flow in flows}.values():
        own = np.flatnonzero(at_edge)[[other is flow for other in flows]]
        shares = values_at(flow, samples) / (peak(flow) or 1)
        rates[own] = keys.add(shares)
        total += shares * sum(entries["chance"][own].tolist())
    rates[~at_edge] = keys.add(total / sum(entries["chance"][at_edge].tolist()))
    return rates
