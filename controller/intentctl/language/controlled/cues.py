"""Words that forbid, limit or reserve something. A false alarm costs one question, and a miss
loses a prohibition, so these err towards alarm."""

import re

from intentctl.language.controlled.words import fold

_ASKS = (
    r"ask(?:s|ing|ed)?|(?:check|confirm|clear it|talk) (?:with|to)|consult\w*|approv\w+|permission"
    r"|sign[- ]?off|signs off|go-ahead|consent|confirm\w*|my (?:ok|okay|say|call|review)|wait for"
    r"|(?:i|me|we|us)(?:'ll| will)? (?:decide|review|say)|let me|(?:tell|ping|show) me|by me"
)
_LIMITS = (
    r"not|no|never|none|nothing|nobody|nowhere|neither|nor|cannot|\w+n't|(?:do|does|must|ca|wo"
    r"|should)nt|without|w/o|only|solely|exclusively|avoid\w*|refrain\w*|forbid\w*|prohibit\w*"
    r"|disallow\w*|banned|except\w*|exclud\w+|unless|until|leav(?:e|es|ing)|alone|keep\w*|kept"
    r"|preserv\w+|retain\w*|spare|skip\w*|untouched|unchanged|unmodified|unaffected|intact"
    r"|as[- ]is|off[- ]limits|hands[- ]off|stay\w*|remain\w*|(?:apart|aside|away) from|hold off"
    r"|other than|(?:instead|clear) of|rather than|(?:all|\w+thing) but|at (?:most|least)"
    r"|(?:limit|restrict|confin)\w*|read-only|(?:zero|no)[- ]downtime|protect\w*|out of scope"
    r"|no-one|w/out|sans|besides|barring|save for|ignor\w+|off the table|careful\w*|beware|lest"
)
_CHINESE = (
    "不(?![错过同断少久论够住])|不(?=同意|同步|少于|过问|断[线网流电开服])|(?<![分特级类区识个])别"
    "|别(?=[动碰删改再把去给让重用])|(?<=[这那几两][个类]|部分)别|唔好|休要|拒绝|忽略|小心"
    "|[勿毋禁莫甭仅只唯]|除[了非外]|[以之]外|排除|避[免开]|保[持留护]|维持|无[需须]|[没未]经|跳过|原样"
    "|[最至]多|[最至]少|限[于定制]|杜绝|防止|切忌|先?询?(?<!访)问(?!题)|批准|核准|审[批核]|同意|确认"
    "|许可|允许|签[核字]|点头|由我|等我|我来?决定"
)
_ENGLISH = rf"(?:{_ASKS}|{_LIMITS})(?![a-z0-9]|-[a-z0-9]|(?<=t) forget to)"
_SPACED = _ENGLISH.replace("[- ]", r"[-\s]").replace(" ", r"\s+")
CUE = re.compile(rf"(?<![a-z0-9])(?<![a-z0-9]-){_SPACED}|{_CHINESE}", re.IGNORECASE | re.ASCII)


def has_cue(text: str) -> bool:
    return bool(CUE.search(fold(text)))
