"""Drafts held-out requests with a real model, and says what came of each. See docs/drafting.md."""

import argparse
import asyncio
import os
import time
from collections import Counter
from dataclasses import replace

import aiohttp

from benchmarks.recognition.catalogue import Request, catalogue, requests
from benchmarks.tables import print_table
from intentctl.api.draft import Drafts
from intentctl.api.outcomes import INPUTS
from intentctl.runtime.drafting import draft
from intentctl.runtime.models import asker


def verdict(request: Request, drafts: Drafts) -> str:
    """Only outcomes are labelled, so a right outcome may still have wrong inputs."""
    if not drafts.candidates:
        refused = any("was refused" in note for note in drafts.notes or ())
        return "every reading refused" if refused else "no reading"
    considered = drafts.candidates if drafts.questions else drafts.candidates[:1]
    named = [{goal["outcome"] for goal in each.spec["goals"]} for each in considered]
    right = "right" if set(request.outcomes) in named else "wrong"
    return f"{right} outcomes, {'asked' if drafts.questions else 'not asked'}"


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True, help="an OpenAI-compatible base URL")
    parser.add_argument("--model", required=True)
    parser.add_argument("--count", type=int, default=20, help="spread evenly over the set")
    parser.add_argument("--timeout", default="60s")
    parser.add_argument("--small", action="store_true", help="offer only what the sample needs")
    options = parser.parse_args()
    menu, labelled, tally = catalogue(), requests("held-out"), Counter[str]()
    sample = [labelled[n * len(labelled) // options.count] for n in range(options.count)]
    if options.small:
        needed = {*INPUTS, *(name for request in sample for name in request.outcomes)}
        menu = replace(menu, outcomes={n: o for n, o in menu.outcomes.items() if n in needed})
    print(f"{len(menu.outcomes)} outcomes")
    key = os.environ.get("INTENTCTL_MODEL_KEY", "")
    async with aiohttp.ClientSession() as http:
        ask = asker(http, options.url, options.model, key, options.timeout)
        for request in sample:
            began = time.monotonic()
            drafts = await draft(request.text, menu, strong=ask)
            tally[said := verdict(request, drafts)] += 1
            print(f"{time.monotonic() - began:3.0f}s  {said}: {request.text}")
            for line in (*(c.spec["goals"] for c in drafts.candidates), *(drafts.notes or ())):
                print(f"      {line!r:.300}", flush=True)
    print_table(("Result", "Requests"), tally.most_common())


if __name__ == "__main__":
    asyncio.run(main())
