"""Words that forbid, limit or reserve something. A false alarm costs one question, and a miss
loses a prohibition, so these err towards alarm."""

import re

from intentctl.language.controlled.words import fold

_ASKS = (
    r"ask(?:s|ing|ed)?|(?:check|confirm|clear it|talk) (?:with|to)|consult\w*|approv\w+|permission"
    r"|sign[- ]?off|signs off|go-ahead|consent|confirm\w*|my (?:ok|okay|say|call|review)|wait for"
    r"|(?:i|me|we|us)(?:'ll| will)? (?:decide|review|say)|let me|(?:tell|ping|show) me|by me"
    r"|(?:past|with) me|agrees?|okays|decides|signed off|green[- ]?light\w*|(?<='s.)review|reviewed"
)
_LIMITS = (
    r"not|no|never|none|nothing|nobody|nowhere|neither|nor|cannot|[a-z]+n't|donot"
    r"|(?:do|does|must|ca|wo|should|is|are)n[^a-z0-9]{0,2}t"
    r"|without|w/o|only|solely|exclusively|avoid\w*|refrain\w*|forbid\w*|prohibit\w*"
    r"|disallow\w*|banned|except\w*|exclud\w+|unless|until|leav(?:e|es|ing)|alone|keep\w*|kept"
    r"|preserv\w+|retain\w*|spare|skip\w*|untouched|unchanged|unmodified|unaffected|intact"
    r"|as[- ]is|off[- ]limits|hands[- ]off|stay\w*|remain\w*|(?:apart|aside|away) from|hold off"
    r"|other than|(?:instead|clear) of|rather than|(?:all|[a-z]+thing) but|at (?:most|least)"
    r"|(?:limit|restrict|confin)\w*|read-only|(?:zero|no)[- ]downtime|protect\w*|out of scope"
    r"|no-one|w/out|sans|besides|barring|save for|ignor\w+|off the table|careful\w*|beware|lest"
    r"|(?:do-not|don't|never|no)(?:-[a-z]+)+|non-?(?:destructive|disruptive)\w*|dry[- ]run"
    r"|zero(?= (?!replica|pod)[a-z])|out of (?:the question|bounds)|short of|hold back"
    r"|refus\w+|prevent\w*|omit\w*|frozen|surviv\w+|(?:max|min)(?:imum)?(?= (?:of )?[0-9])"
    r"|cap(?:ped)?|hate to|just (?:in|on)|(?:under|below|(?:fewer|less) than) [0-9]+ replicas"
)
_CHINESE = (
    "不(?![错过同断少久论够住])|不(?=同意|同步|少于|过问|断[线网流电开服])|(?<![分特级类区识个])别"
    "|别(?=[动碰删改再把去给让重用])|(?<=[这那几两][个类]|部分)别|唔好|休要|拒绝|忽略|小心"
    "|[勿毋禁莫甭仅只唯]|除[了非外]|[以之]外|排除|避[免开]|保[持留护]|维持|无[需须]|[没未]经|跳过|原样"
    "|[最至]多|[最至]少|限[于定制]|杜绝|防止|切忌|先?询?(?<!访)问(?!题)|批准|核准|审[批核]|同意|确认"
    "|许可|允许|签[核字]|点头|由我|等我|我来?决定"
    "|以免|免得|免了|暂缓|[上下]限|绕[开过]|略过|留[着著下]|零(?:停机|中断)|看过(?:再|之?后)|冻结"
)
_ENGLISH = rf"(?:{_ASKS}|{_LIMITS})(?![a-z0-9]|-[a-z0-9])"
_SPACED = _ENGLISH.replace("[- ]", r"[-\s]").replace(" ", r"\s+")
_CUE = re.compile(rf"(?<![a-z0-9])(?<![a-z0-9]-){_SPACED}|{_CHINESE}", re.IGNORECASE | re.ASCII)
# Reminders and reports of a fault hold a cue and forbid nothing. "Make sure" begins no report.
_REMINDER = re.compile(r"\b(?:don'?t|do not|never) forget to\b|(?:别|不要)忘[了记]", re.I | re.A)
_FAULT = re.compile(
    r"\b(?:no longer (?:needs?|needed|works)|keeps (?:crash|fail|restart|dy)ing"
    r"|(?:is|are)(?: not|n't) (?:responding|working|starting|loading))\b"
    r"|连不上|打不开|起不来|(?:访问|启动|连接)不了",
    re.IGNORECASE | re.ASCII,
)
_DEMAND = re.compile(
    r"sure\b|\b(?:so|must|should|if|when|while)\b|确保|保证|[让使要须必若果]", re.I | re.A
)
# "A can't reach B" may be an order. It is a report if it comes first and a repair is asked for.
_OUTAGE = re.compile(
    r"(?!.{0,40}\b(?:you|we|sure|ensure|so)\b.{0,40}\bcan)(?:[-\w]+ ){1,3}"
    r"((?:can't|cannot) (?:talk to|reach|connect to)) [-\w ]{1,60}[,.;] ?(?:please |so )?"
    r"(?:fix|allow|open|unblock|restart|investigate)\b",
    re.IGNORECASE | re.ASCII,
)


def cues(text: str) -> list[int]:
    """Where each begins."""
    masked = fold(text)
    for harmless in (_REMINDER,) if _DEMAND.search(masked) else (_REMINDER, _FAULT):
        masked = harmless.sub(lambda hit: "~" * len(hit[0]), masked)
    return [hit.start() for hit in _CUE.finditer(masked)]


def has_cue(text: str) -> bool:
    return bool(cues(text))


def without_outage(request: str) -> str:
    found = _OUTAGE.match(fold(request[:300]))
    return f"{request[: found.start(1)]}…{request[found.end(1) :]}" if found else request
