"""Every cue that the reader takes from prose. A few are Chinese; others count as no cue."""

import re
from functools import cache

from derivations.argument import Cue


@cache
def _pattern(text: str) -> re.Pattern[str]:
    """Alternatives separated by bars and line ends; Latin ones match whole words."""
    options = [option.strip() for line in text.strip().splitlines() for option in line.split(" | ")]
    latin = "|".join(option for option in options if option[0].isascii())
    others = "|".join(option for option in options if not option[0].isascii())
    english = rf"(?<![a-z])(?:{latin})(?![a-z])"
    return re.compile(rf"{english}|(?=[^ -~])(?:{others})" if others else english)


def occur(words: str, text: str) -> bool:
    """For the tables of words that are seldom needed, and so compiled on first use."""
    return bool(_pattern(words).search(text))


def is_foreign(text: str) -> bool:
    common = _pattern("the | let | then | we | is | and | for | where").findall(text)
    return 400 * len(common) < len(re.findall(r"[^\W\d]", text)) - 100


#: A formula stands in the prose as its number between these brackets.
FORMULA = re.compile(r"⟦(\d+)⟧")
_ABBREVIATIONS = r"\be\.g \bi\.e \.r\.t \bs\.t \beq \.o\.g \.i\.d \bcf".split()
SENTENCE_END = re.compile(
    r"([.!?]" + "".join(f"(?<!{word}.)" for word in _ABBREVIATIONS) + r"[.!?]*(?=\s|$)|[。！？§•])"
)

#: The last cue in a sentence decides what its next formula is.
CUES = {
    Cue.CONCLUDES: _pattern(r"""
        then | thus | hence | therefore | so(?! that) | consequently | gives? | giving | yields?
        yielding
        (?:we|one|you|to)(?: \w+)? (?:get|have|obtain|find|see|arrive at|are left with)s?
        becomes? | follows
        simplif\w+ | expand\w* | rewrit\w+ | recall(?: that)? | identity(?! matrix) | it holds
        check that | note that
        substitut\w+ | likewise | similarly | also | differentiating | because | implies
        leads to | reduces to
        multiply\w* | to first order | taking differentials | the differential(?: is)? | solving
        claim | indeed
        所以 | 因此 | 可得 | 得到 | 于是 | 从而 | 那么 | 则有? | 化简 | 展开 | 代入 | 解得"""),
    Cue.DEFINES: _pattern(r"""
        let(?!'s| us) | defin\w+ | denot\w+ | put | write | abbreviate | introduce | call(?:ed)?
        consider
        (?:where|with|here|set|take|choose|writing|taking|setting|using|choosing)(?= ?:? ?$)
        model(?: is| as)?(?= ?:? ?$) | example | say
        (?:a different|another)(?: \w+){1,2}(?= ?:? ?$)
        定义 | 其中 | 记 | 设 | 令 | 考虑 | 模型 | 表示"""),
    Cue.ASSUMES: _pattern(r"""
        suppos\w+ | assum\w+ | (?:such|so) that(?=(?: \S+){0,6} ?$) | subject to | s\.t\.
        satisf\w+ | solutions? (?:of|to) | solves?
        for which | constraints? | conditions? | requir\w+ | provided | hypothesis | given that
        must | (?:wants?|needs?)(?: to solve)?(?= ?:? ?$)
        (?:the|an?|this|following)(?: \w+){0,2} (?:equations?|system|problem)(?! [(⟦\d]| for|,| ab)
        (?:since|given)(?= ?$) | impose | means?(?: that)?(?= ?:? ?$)
        假设 | 满足 | 使得 | 约束 | 条件 | 方程"""),
    Cue.CASE: _pattern(r"""
        if | iff | when(?:ever)? | unless | whether | (?:for|at)(?= ?$) | case | 如果 | 若 | 当"""),
    Cue.UPDATES: _pattern(r"updat\w+ | repeat\w* | iterat\w+ | assign\w* | 更新 | 迭代"),
    Cue.UNIVERSAL: _pattern(r"for (?:all|every|any|each|arbitrary)(?: \w+){0,3} ⟦\d+⟧ | 对任意"),
}  # fmt: skip
#: Words that make a formula in their sentence a deliberate mistake.
MISTAKE = _pattern(r"""
    mistakes? | mistaken(?:ly)? | wrong(?:ly)? | incorrect(?:ly)? | tempt\w+ | naive(?:ly)?
    is false | not true | erroneous\w*
    does not (?:\w+ )?(?:hold|work) | doesn't (?:\w+ )?(?:hold|work)
    (?:might|may) (?:think|expect|guess) | guess | fallacy
    true or false | disprove | not the case | cannot (?:write|say|conclude) | 错误""")
CORRECTION = _pattern(r"""
    correct(?:ed|ly)? | instead | in fact | actually | right (?:rule|answer|formula) | 正确""")
ZERO = _pattern(r"""
    (?:sets?|setting|equat\w+|put\w*|forc\w+)\b.{0,120}?\b(?:to|equal|be|=) ?(?:(?:the |⟦)?zero|0)
    vanish\w*
    first[- ]order (?:necessary |optimality )?conditions? | (?:stationary|critical) points?
    stationarity
    (?:gradient|derivative|differential|score)s?\b.{0,60}?\b(?:is|be|equals?|are|to) (?:⟦?zero|0)
    at (?:the|a|an) (?:local )?(?:optimum|minimum|maximum)
    令.{0,40}(?:为|等于) ?(?:0|零|⟦zero⟧)""")
#: Words after which two sides may differ on purpose.
LOOSE = _pattern(r"""
    ignor\w+ | drop\w*(?! out) | omit\w* | neglect\w*
    (?<!add )(?<!adds )(?<!sum )(?<!sums )up to | absorb\w* | discard\w* | approximat\w+
    taylor | proportional
    rescal\w+ | einstein | broadcast\w* | abuse | irrelevant | keep\w* only
    terms? (?:that )?(?:involv|depend|contain)\w*
    忽略 | 近似 | 省略 | 去掉 | 无关""")
ONLY_IF = re.compile(r"(?:\biff|only if|only when|当且仅当) ?$")
CONDITION_AFTER = re.compile(r" ?(?:if and only if|iff|when|holds (?:if|when|only))\b")
WHERE = re.compile(r"⟧ ?,? ?(?:where|with|其中)")
CONSTANT = frozenset({"const", "constant", "constants", "cst"})
FOR_ALL = ("for all ", "for every ", "for any ")
#: The start of a paragraph that goes on from the one before.
GOES_ON = ("⟦", "then", "so", "in th")
SUPPOSITION = _pattern(r"""
    let | suppos\w+ | assum\w+ | consider | take | given | for (?:all|every|any) | now | if
    when | 假设 | 如果 | 若""")
_LIST = r"(?:⟦\d+⟧(?:,| and|, and)? ?)+"
VARIES = re.compile(rf"({_LIST}) (?:var(?:y|ies)|changes?)\b")
PERTURBS = re.compile("induced|perturb|chang|vary")
FIXED = re.compile(
    rf"(?:hold|treat|keep|fix)\w* {_LIST}|{_LIST} (?:is|are|be)(?: an?| held)? (?:constant|fixed)"
)
FUNCTION_OF = re.compile(
    r"(?:function of|independent of|not depend(?:ing)? on|free of|not involv\w+) ⟦\d+⟧"
)
#: A formula that is said to have a property which ties its symbols.
TIED = re.compile(
    r"⟦(\d+)⟧ (?:is|are|be|has) [^⟦]*?"
    r"(?:symmetric|orthogonal|diagonal|idempotent|identity|zero|commut|unit)"
)
STRUCTURE = re.compile("symmetric|definite|orthogonal|diagonal")

#: Conventions that a word anywhere in the document sets.
CONVENTIONS = {
    "numerator": r"numerator[- ]layout | jacobian formulation | 分子布局",
    "denominator": r"denominator[- ]layout | hessian formulation | 分母布局",
    "gradient shape": r"""(?:gradient|derivative)s? (?:has|have) the (?:same )?shape (?:of|as)
        gradients are columns?""",
    "sigmoid": r"sigmoid | logistic | 逻辑",
    "differential": r"differentials? | first[- ]order | 微分",
    "basis": r"basis vectors? | (?:standard|canonical) (?:basis|unit)",
    "einstein": r"einstein | summation convention | repeated ind\w+ | 爱因斯坦",
    "prime": r"transpos\w+",
}
#: Words that suggest a property of some symbol, wherever they stand.
SUGGESTIONS = {
    "symmetric": r"symmetr\w+ | covariances? | hessian | definite | kernel | 对称 | 协方差 | 正定",
    "orthogonal": r"""orthogonal\w* | orthonormal | unitary | rotations? | eigen\w+ | svd | qr
        正交 | 特征""",
    "diagonal": r"diagonal | eigen\w+ | svd | singular values? | 对角 | 特征 | 奇异值",
    "idempotent": r"idempotent | project\w+ | hat matrix | 幂等 | 投影",
    "unit norm": r"unit | normali[sz]\w+ | eigen\w+ | 单位",
    "sums to one": r"""one[- ]hot | probabilit\w+ | distribution | sums? to | softmax
        responsibilit\w+ | 概率""",
    "sums to zero": r"""cent(?:e?red|e?ring) | zero[- ]mean | mean (?:of )?zero | residuals?
        中心化""",
    "zero or one": r"binary | bernoulli | indicators? | labels? | 标签",
    "plus or minus one": r"labels? | margin | 标签",
}

#: Descriptions that may constrain a symbol in a way that is not used.
_VAGUE = (
    r"eigen\w+|singular|stochastic|permutation|projection|projector|rotation|toeplitz|circulant|"
    r"triangular|normali[sz]ed|standardi[sz]ed|solutions?|optim\w+|minimi[sz]\w+|maximi[sz]\w+|"
    r"residuals?|estimat\w+|inverse|pseudo-?inverse|gradient|jacobian|derivative|sum|ratio|"
    r"indicator|binary|commut\w+|perpendicular|orthogonal|complex|hermitian|nilpotent|root|"
    r"factor|columns?|rows?|probabilit\w+|rank[- ]one|特征\w*"
)
#: Words that describe a symbol, and what each says of it. The first that matches is used.
ATTRIBUTES = {
    r"(?:symmetric,? (?:and )?)?positive[- ](?:semi[- ]?)?definite": "positive definite",
    r"s\.?p\.?d\.?|psd|半?正定": "positive definite",
    r"(?:skew|anti)[- ]?symmetric|skew": "skew",
    r"symmetric|对称": "symmetric",
    r"orthonormal columns|columns (?:that )?are orthonormal|semi-orthogonal": "orthonormal columns",
    r"orthonormal rows": "orthonormal rows",
    r"orthogonal(?! to| pro)|orthonormal|unitary|正交": "orthogonal",
    r"idempotent": "idempotent",
    r"orthogonal project\w+": "idempotent+symmetric",
    r"diagonal(?! entr| elem)|对角": "diagonal",
    r"upper[- ]triangular": "upper triangular",
    r"lower[- ]triangular": "lower triangular",
    r"positive determinant": "positive determinant",
    r"full column rank|(?:linearly )?independent columns": "full column rank",
    r"full row rank|(?:linearly )?independent rows": "full row rank",
    r"invertible|non-?singular|square|可逆|方阵": "square",
    r"unit(?: length| norm)?(?! matrix| circle| ball| var)|norm one": "unit norm",
    r"(?:that |which )?(?:sums?|summing|adds?)(?: up)? to (?:one|1|unity)": "sums to one",
    r"probability (?:vector|distribution)|simplex": "sums to one+positive",
    r"one[- ]hot": "one-hot",
    r"cent(?:e?red)|zero[- ]mean": "centred",
    r"commut(?:e|ing)(?! with)": "commute",
    r"(?:orthogonal|perpendicular) to each other|perpendicular(?! to)": "perpendicular",
    r"mutually orthogonal": "perpendicular",
    r"(?:positive |non-?negative )?integers?|natural number|number of \w+": "size",
    r"positive|non-?negative": "positive",
    r"(?:co-?variance|precision)(?: matri(?:x|ces))?(?! function| between)": "covariance",
    r"协方差(?:矩阵)?": "covariance",
    r"hessian|cost matri(?:x|ces)|gram matrix|kernel matrix": "hessian",
    r"variances?|standard deviations?": "variance",
    r"all[- ]ones|of (?:all )?ones": "ones",
    r"identity(?: matrix)?(?!.* except)": "identity",
    r"row vectors?|行向量": "row",
    r"(?:column )?vectors?|points?|列?向量": "vector",
    r"matri(?:x|ces)|矩阵": "matrix",
    r"scalars?|(?:real )?numbers?|reals|real constants?|标量|实数": "scalar",
    r"real(?:-valued)?": "real",
    r"arbitrary|general|any": "arbitrary",
    r"entries|elements|components": "entries",
    r"(?:sample )?means?|averages?": "mean",
    _VAGUE: "described",
}
ATTRIBUTE = re.compile(rf"(?<![a-z])(?=[^\W\d])(?:({')|('.join(ATTRIBUTES)}))(?![a-z])")
ATTRIBUTE_NAMES = list(ATTRIBUTES.values())
DENIAL = re.compile(
    r"(?:\bnot|n't|\bnon-?)(?: necessarily| assumed| required)?(?: to)?(?: be)? ?$|不一定$"
)
COPULA = re.compile(
    r"(?: of the \w+(?= (?:is|are)\b))? ?[,(]? ?(?:commute|as (?:the|an?)|(?:to |need not |"
    r"must |now )?be|is|are|ha(?:s|ve)|denotes?|holds?|with|(?:that|which) (?:is|are|has|sums?|"
    r"commute)|not|an?|of (?:size|rank|full|unit|length)|symmetric|positive|invertible|"
    r"orthogonal|diagonal|full)\b| ?[是为]"
)
#: Where the description of a symbol ends, or starts.
CLAUSE_END = re.compile(
    r"[;:)，]|\b(?:whose|where|then|so|for|such|if|since|because|we|by|from|between|to the|"
    r"of (?:the|an?|its|this|these)|and (?:let|the|an?|its)|while|but)\b"
)
CLAUSE_START = re.compile(
    r".*(?:[;:,(，]|\b(?:and|of|let|with|where|for|to|in|by|that|is|are|be|as|from|on|since|if|"
    r"when|then|define|suppose|assume)\b)"
)
#: A formula after these words, or before those, is a size and not a symbol.
BEFORE_SIZE = (
    "length-",
    *(
        f"{noun} {of}"
        for noun in "length size dimension dimensions dimensionality order rank shape".split()
        for of in ("", "of ")
    ),
)
AFTER_SIZE = re.compile(r" ?-(?:dimensional|vector|by-|d\b)| dimensional| ?维| by ⟦")
