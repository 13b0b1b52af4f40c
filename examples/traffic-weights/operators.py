"""The loop's arithmetic, and three simulated backends. All are pure: only the Intent writes."""

from decimal import Decimal
from math import exp
from statistics import fmean, pstdev

from pydantic import BaseModel

from intentctl.kit import Call, Operator, serve_locally

IDLE_MS = {"eu": 20, "us": 50, "ap": 80}
FULL_LOAD_MS = 200
SLOWEST, FASTEST = 0.25, 2.0
GRAIN = Decimal("0.0001")

Weights = dict[str, Decimal]  # in JSON these are strings, so their sum is exact


class Measured(BaseModel):
    latencies: dict[str, float]


class Suggested(BaseModel):
    delta: float


class Shifted(BaseModel):
    weights: Weights
    delta: float


async def measure_backends(weights: Weights) -> Measured:
    """Simulates each backend's latency, which grows with its share of the traffic."""
    load = {name: FULL_LOAD_MS * float(weight) for name, weight in weights.items()}
    return Measured(latencies={name: IDLE_MS[name] + load[name] for name in weights})


async def steady_step() -> Suggested:
    """Stands in whenever no model gives a usable answer."""
    return Suggested(delta=1)


async def shift_weights(
    step: int, weights: Weights, latencies: dict[str, float], rate: float, delta: float, call: Call
) -> Shifted:
    """Moves traffic toward the backends that are faster than the mean."""
    clamped = min(max(delta, SLOWEST), FASTEST)
    gains = {name: 1 - ms / fmean(latencies.values()) for name, ms in latencies.items()}
    pace = rate * clamped / (1 + pstdev(gains.values()))
    # A weight of zero could never grow again.
    grown = {name: float(max(w, GRAIN)) * exp(pace * gains[name]) for name, w in weights.items()}
    shifted = {name: Decimal(w / sum(grown.values())).quantize(GRAIN) for name, w in grown.items()}
    shifted[max(grown, key=grown.__getitem__)] += 1 - sum(shifted.values())
    print(
        f"step {step} suggested {delta:g} used {clamped:g} {call.request.invocation_id}", flush=True
    )
    return Shifted(weights=shifted, delta=clamped)


if __name__ == "__main__":
    serve_locally(
        Operator(
            measure_backends,
            provides="backends.measured",
            effects=[],
            verify=["inputs.weights.all(name, outputs.latencies[name] > 0.0)"],
        ),
        Operator(
            steady_step,
            provides="step.suggested",
            effects=[],
            verify=["outputs.delta == 1.0"],
            cost=1,  # dearer than the model, so that the planner tries the model first
        ),
        Operator(
            shift_weights,
            provides="weights.shifted",
            effects=[],
            verify=[f"outputs.delta >= {SLOWEST} && outputs.delta <= {FASTEST}"],
        ),
    )
