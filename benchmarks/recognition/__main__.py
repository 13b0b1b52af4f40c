"""Recall, prompt tokens, predictions of approval, time and non-goals, for each set and language.

Needs `pip install 'tokenizers<1'`. See docs/recognition.md.
"""

import argparse
import statistics
import time
import urllib.request
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import orjson
from tokenizers import Tokenizer

from benchmarks.recognition import non_goals
from benchmarks.recognition.catalogue import Request, by_language, catalogue, requests
from benchmarks.tables import print_table
from intentctl.api.base import Json
from intentctl.api.connectors import Chat
from intentctl.compiler import chat
from intentctl.language.recognition import Recognition, recognise, second_opinion, shown, widened

MENU = catalogue()
Stage = Callable[[Request], Json | None]


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")


def tokens(value: object) -> int:
    return len(tokenizer().encode(orjson.dumps(value).decode()).ids)


def served(url: str, model: str) -> Stage:
    @cache
    def ask(text: str) -> Json | None:
        prompt, inputs, schema = second_opinion(text, MENU)
        asked = Chat(
            url=url, model=model, model_version="any", prompt_contract=prompt, max_tokens=128
        )
        body = orjson.dumps(chat.request(asked, inputs, schema))
        sent = urllib.request.Request(
            f"{url}/{chat.PATH}", body, {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(sent, timeout=300) as reply:
            try:
                return chat.Completion.read(reply.read()).proposal(asked, schema)
            except chat.UnusableError:
                return None

    return lambda request: ask(request.text)


def perfect(request: Request) -> Json:
    return {"outcomes": request.outcomes, "sure": True}


def score(request: Request, stage: Stage | None) -> Counter[str]:
    found, spent = recognise(request.text, MENU), 0
    sure = found.sure
    if stage and not sure:
        spent = tokens(second_opinion(request.text, MENU))
        found = widened(found, stage(request), MENU)
    everything = Recognition(tuple(MENU.outcomes), False, "strong", "schemas", False)
    detailed = {entry["outcome"] for entry in shown(found, MENU) if "inputs" in entry}
    return Counter(
        requests=1,
        sure=sure,
        recalled=set(request.outcomes) <= set(found.outcomes),
        detailed=set(request.outcomes) <= detailed,
        first=found.outcomes[0] in request.outcomes,
        cheap=found.model == "cheap",
        sent=spent + tokens(shown(found, MENU)),
        unabridged=spent + tokens(shown(replace(found, context="schemas"), MENU)),
        everything=tokens(shown(everything, MENU)),
        predicted=found.approval == request.approval,
        unforeseen=request.approval and not found.approval,
    )


def row(language: str, n: Counter[str]) -> list[str]:
    keys = "sure", "recalled", "first", "cheap", "predicted"
    *found, cheap, predicted = (f"{n[key]}/{n['requests']}" for key in keys)
    saved = [f"{1 - n[key] / n['everything']:.0%}" for key in ("sent", "unabridged")]
    return [language, *found, *saved, cheap, predicted]


def table(title: str, labelled: list[Request], stage: Stage | None) -> None:
    print(f"\n{title}")
    scores = [(request, score(request, stage)) for request in labelled]
    totals = by_language(scores)
    head = "Sure", "Recall", "Right first", "Saved", "By choice alone", "Cheap", "Approval"
    print_table(("Language", *head), (row(*each) for each in totals.items()))
    n = totals["all"]
    print(f"\nApprovals not foreseen: {n['unforeseen']}.", end=" ")
    print(f"Right outcomes shown with their schemas: {n['detailed']}.", end=" ")
    print(f"Everything is {n['everything'] // n['requests']} tokens.")
    for request, each in scores:
        if not each["recalled"]:
            print(f"Missed {' '.join(request.outcomes)}: {request.text}")


def timing(labelled: list[Request]) -> None:
    """The CPU time of one call for each request. No answer is cached."""
    texts = [request.text for request in labelled]
    long = [" ".join(texts * 10).encode()[: 16 << 10].decode(errors="ignore")] * 20
    rows = []
    for size, kind, asked in ((100, "all", texts), (1000, "all", texts), (100, "16 KB", long)):
        menu, took = catalogue(size), []
        for text in ("warm up", *asked):
            began = time.thread_time()
            recognise(text, menu)
            took.append(1000 * (time.thread_time() - began))
        index, *calls = took
        figures = f"{index:.0f}", f"{statistics.median(calls):.2f}", f"{max(calls):.2f}"
        rows.append((size, kind, *figures))
    print_table(("Outcomes", "Requests", "Index, ms", "Median, ms", "Slowest, ms"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=["tuning", "held-out"], help="default: both")
    parser.add_argument("--url", help="an OpenAI-compatible endpoint, for the second stage")
    parser.add_argument("--model", default="default", help="the model to ask there")
    options = parser.parse_args()
    for name in [options.set] if options.set else ["tuning", "held-out"]:
        labelled = requests(name)
        table(f"## {name}: the rules, and everything when unsure", labelled, None)
        table(f"## {name}: a second stage that is always right (a ceiling)", labelled, perfect)
        if options.url:
            stage = served(options.url.rstrip("/"), options.model)
            table(f"## {name}: {options.model} as the second stage", labelled, stage)
        non_goals.table(labelled, MENU)
        timing(labelled)


if __name__ == "__main__":
    main()
