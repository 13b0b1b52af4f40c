"""All that the pipeline knows about shops: a crawler, two extractors, a verifier and a formula."""

import hashlib
import logging
import re
from html import unescape

from fetching import Site
from pydantic import BaseModel

from intentctl.kit import Failed, Operator

log = logging.getLogger("pipeline")

FORMULA, VERSION = "100 * rating / price", "1.0.0"
NUMBER = r"(?P<value>\d+(?:\.\d+)?)"


class Page(BaseModel):
    html: str = ""
    links: list[str] = []


class Evidence(BaseModel):
    source: str
    excerpt: str
    digest: str


class Claim(BaseModel):
    id: str
    value: str
    evidence: list[Evidence]


class Claims(BaseModel):
    claims: list[Claim]


def words(html: str) -> str:
    return " ".join(unescape(re.sub(r"<[^<>]*>", " ", html)).split())


def digest(html: str) -> str:
    return hashlib.sha256(html.encode()).hexdigest()


def extracted(path: str, html: str, **patterns: str) -> Claims:
    if not (product := re.search(r"<h1>\s*([A-Za-z0-9-]{1,60})\s*</h1>", html)):
        raise Failed("NO_PRODUCT", f"{path} names no product")
    claims = []
    for field, pattern in patterns.items():
        if found := re.search(pattern, html, re.IGNORECASE):
            evidence = Evidence(source=path, excerpt=words(found[0]), digest=digest(html))
            name = f"{product[1].lower()}.{field}"
            claims.append(Claim(id=name, value=found["value"], evidence=[evidence]))
    if not claims:
        raise Failed("NOT_FOUND", f"found no price or rating in {path}")
    return Claims(claims=claims)


async def read_table(path: str, html: str) -> Claims:
    """Reads a product's table."""
    log.info("read-table %s", path)
    row = r"<th>{}</th>\s*<td>" + NUMBER + "</td>"
    return extracted(path, html, price=row.format("price"), rating=row.format("rating"))


async def read_prose(path: str, html: str) -> Claims:
    """Reads a product's description. This is where a browser or a model would go."""
    log.info("read-prose %s", path)
    return extracted(path, html, price=rf"\bcosts {NUMBER}", rating=rf"\brated it {NUMBER}")


def finding(claim: Claim, evidence: Evidence, html: str) -> str:
    """The page must still hold the excerpt, and the excerpt the value."""
    quoted = re.search(rf"(?<!\w){re.escape(evidence.excerpt)}(?!\w|[.,]\d)", words(html))
    if quoted and claim.value in evidence.excerpt.split():
        return "supports"
    return "contradicts" if digest(html) == evidence.digest else "changed"


async def rank_products(facts: dict[str, str]) -> dict[str, str]:
    """Orders the products that have both a price and a rating, by a fixed formula."""
    log.info("rank-products %d", len(facts))
    scores = {
        product: 100 * float(facts[f"{product}.rating"]) / price
        for product in {name.partition(".")[0] for name in facts}
        if (price := float(facts.get(f"{product}.price", 0))) and f"{product}.rating" in facts
    }
    order = sorted(scores, key=lambda product: (-scores[product], product))
    listed = ", ".join(f"{product} {scores[product]:.1f}" for product in order)
    return {"order": listed, "formula": FORMULA, "version": VERSION}


def operators(site: Site) -> list[Operator]:
    async def crawl_page(path: str) -> Page:
        """Fetches a page, and lists its links to the same site."""
        log.info("crawl-page %s", path)
        if not (page := await site.fetch(path)):
            return Page()
        url, html = page
        links = re.findall(r"""<a\s[^<>]*?href=["']([^"'<>]*)""", html, re.IGNORECASE)
        found = (site.locate(unescape(link), url) for link in links)
        return Page(html=html, links=[link.raw_path for link in found if link])

    async def check_quotes(batches: list[list[Claim]]) -> dict[str, list[dict[str, str]]]:
        """Fetches each source again, and looks in it for what a claim quotes."""
        cited = [(claim, one) for batch in batches for claim in batch for one in claim.evidence]
        log.info("check-quotes %d", len(cited))
        pages = {path: await site.fetch(path) for path in {one.source for _, one in cited}}
        checks = [
            {"claim": claim.id, "value": claim.value, "source": one.source}
            | {"finding": finding(claim, one, page[1]) if (page := pages[one.source]) else "gone"}
            for claim, one in cited
        ]
        return {"checks": checks}

    cached = {"effects": [], "deterministic": True, "cacheable": True}
    extractor = cached | {
        "provides": "page.extracted",
        "basis": ["shop-patterns"],
        "verify": ["outputs.claims.all(c, c.evidence.all(e, e.source == inputs.path))"],
    }
    return [
        Operator(
            crawl_page,
            provides="page.crawled",
            effects=[],
            verify=["outputs.links.all(link, link.startsWith('/'))"],
        ),
        Operator(read_table, cost=1, **extractor),
        Operator(read_prose, cost=10, **extractor),
        Operator(
            check_quotes, provides="quotes.checked", effects=[], verify=["has(outputs.checks)"]
        ),
        Operator(
            rank_products,
            provides="products.ranked",
            version=VERSION,
            verify=[f"outputs.version == '{VERSION}'"],
            **cached,
        ),
    ]
