"""Three diagnoses and a remedy. The diagnoses are simple rules that stand in for agents."""

from pydantic import BaseModel

from intentctl.kit import Operator, serve_locally

SYMPTOMS = {"database": ("connection", "pool", "query"), "network": ("dns", "packet", "reset")}
RECENT_MINUTES = 15


class Diagnosis(BaseModel):
    cause: str | None  # None abstains
    because: str


class Change(BaseModel):
    what: str
    minutes_before: int


def keyword_model(lines: list[str]) -> Diagnosis:
    """Two diagnoses use it, and so share its blind spot: it has never heard of releases."""
    hits = {
        cause: [line for line in lines if any(word in line.lower() for word in words)]
        for cause, words in SYMPTOMS.items()
    }
    cause = max(hits, key=lambda cause: len(hits[cause]))
    if not hits[cause]:
        return Diagnosis(cause=None, because="no symptom is known")
    return Diagnosis(cause=cause, because=hits[cause][0])


async def log_reader(logs: list[str]) -> Diagnosis:
    """Reads the logs with the keyword model."""
    print("log-reader", flush=True)
    return keyword_model(logs)


async def alert_reader(alerts: list[str]) -> Diagnosis:
    """Reads the alerts with the keyword model."""
    print("alert-reader", flush=True)
    return keyword_model(alerts)


async def change_reader(changes: list[Change]) -> Diagnosis:
    """Blames the latest release, if it came just before the incident."""
    print("change-reader", flush=True)
    latest = min(changes, key=lambda change: change.minutes_before, default=None)
    if not latest or latest.minutes_before > RECENT_MINUTES:
        return Diagnosis(cause=None, because="nothing was released lately")
    because = f"{latest.what} came {latest.minutes_before} minutes before the first error"
    return Diagnosis(cause="release", because=because)


async def fail_over(standby: str) -> dict[str, str]:
    """Makes a standby the primary database. Here it only says so."""
    print(f"fail-over {standby}", flush=True)
    return {"primary": standby}


if __name__ == "__main__":
    bases = {
        log_reader: ["keyword-model", "logs"],
        alert_reader: ["keyword-model", "alerts"],
        change_reader: ["change-log"],
    }
    explained = ["outputs.because != ''"]
    serve_locally(
        *(
            Operator(each, provides="incident.diagnosed", effects=[], verify=explained, basis=basis)
            for each, basis in bases.items()
        ),
        Operator(
            fail_over,
            provides="database.failed-over",
            effects=["database:write"],
            idempotent=True,
            verify=["outputs.primary == inputs.standby"],
        ),
    )
