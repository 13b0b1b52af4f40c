"""Words that were not understood, as open questions that no casual answer settles."""

from hashlib import sha256

from intentctl.api.base import Json
from intentctl.language.controlled.words import inline, local

WAIVE = "waive"
_ENGLISH = "Not understood: {words}. {why}Reword it, or answer waive to run as if it were not said."
_CHINESE = "無法理解 {words}。{why}請改寫。若回答 waive 則視同沒有這句話而執行。"


def is_unread(question: Json) -> bool:
    return question.get("choices") == [WAIVE]


def unread(words: str, language: str, why: str = "") -> Json:
    """The id stands for these very words, so an earlier waiver never passes to other ones."""
    mark = sha256(words.encode(errors="replace")).hexdigest()[:10]
    shown = inline(words[:600] + "…" * (len(words) > 600))[:3400]
    question = local(_ENGLISH, _CHINESE, language).format(words=shown, why=why[:400])
    return {"id": f"unread-{mark}", "question": question, "choices": [WAIVE]}
