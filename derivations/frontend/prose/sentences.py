"""Cut the prose into sentences, and give each formula the cue of the words before it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from derivations.argument import Cue
from derivations.frontend.prose import english
from derivations.frontend.prose.descriptions import Declared, described
from derivations.frontend.prose.formulas import Formula

#: A blank line ends a sentence, unless a display stands next to it.
_PARAGRAPH_END = re.compile(r"(?<![⟧ .]) ?¶ (?! ?⟦)")
_LETTER = re.compile(r"[^\W\d]")
_FIRST_IDEOGRAPH = "\u2e80"
#: How far back a cue may stand, in characters.
_REACH = 400


@dataclass
class Sentence:
    text: str
    formulas: list[Formula]
    declared: list[Declared]
    starts_section: bool
    starts_paragraph: bool

    def __post_init__(self) -> None:
        self.declares = any(
            d.sizes or d.bounds or d.attributes - {"described"} for _, d in self.declared
        )

    @property
    def words(self) -> int:
        ideographs = sum(character >= _FIRST_IDEOGRAPH for character in self.text)
        return len(self.text.split()) - len(self.formulas) + ideographs // 2

    @property
    def cue_for_next(self) -> Cue:
        """A formula that opens the next sentence goes on from this one."""
        if not self.formulas and english.MISTAKE.search(self.text):
            return Cue.MISTAKE
        if self.declares or (self.formulas and not self.formulas[-1].is_inline):
            return Cue.NONE
        return last_cue(self.text[-_REACH:]) or Cue.PROSE


def sentences_of(skeleton: str, formulas: list[Formula]) -> Iterator[Sentence]:
    section = words = 0
    previous: Sentence | None = None
    parts = english.SENTENCE_END.split(_PARAGRAPH_END.sub(" . ¶ ", skeleton))
    for opener, raw in zip(["", *parts[1::2]], parts[::2], strict=True):
        text = " ".join(raw.replace("¶", " ").split())
        if starts_section := opener == "§":
            section, words, previous = section + 1, 0, None
        elif not text:
            continue
        own = [formulas[int(number)] for number in english.FORMULA.findall(text)]
        declared = described(text, formulas) if own else []
        sentence = Sentence(text, own, declared, starts_section, raw.lstrip().startswith("¶"))
        words += 0 if sentence.declares else sentence.words
        if own:
            _give_context(sentence, previous, section, words)
        yield sentence
        previous = sentence if text else previous


def _give_context(sentence: Sentence, previous: Sentence | None, section: int, words: int) -> None:
    text = sentence.text
    has_signs = any(formula.has_signs for formula in sentence.formulas)
    loose = has_signs and english.LOOSE.search(f"{previous.text if previous else ''} {text}")
    mistake = english.MISTAKE.search(text)
    for formula, mention in zip(sentence.formulas, english.FORMULA.finditer(text), strict=True):
        formula.sentence, formula.section, formula.words_before = text, section, words
        formula.loose = bool(loose)
        is_mistake = mistake and _is_called_a_mistake(mention, mistake)
        formula.cue = Cue.MISTAKE if is_mistake else _cue(mention, previous)
        is_after_all = text.endswith(english.FOR_ALL, 0, mention.start())
        formula.is_quantified = is_after_all or formula.cue is Cue.UNIVERSAL


@lru_cache(maxsize=1024)
def last_cue(words: str) -> Cue | None:
    end, last = 0, None
    for cue, pattern in english.CUES.items():
        for match in pattern.finditer(words):
            if match.end() > end or (match.end() == end and cue is Cue.UNIVERSAL):
                end, last = match.end(), cue
    return last


def _cue(mention: re.Match[str], previous: Sentence | None) -> Cue:
    text, (start, end) = mention.string, mention.span()
    lead = text[max(0, start - _REACH) : start]
    cue = last_cue(lead)
    if cue is None and _LETTER.search(lead):
        cue = Cue.PROSE
    elif cue is None:
        cue = previous.cue_for_next if previous else Cue.NONE
    if cue is Cue.UNIVERSAL and re.search(r"⟧ [^⟦]*$", lead[-30:]):
        # In "assume, for all i, that" the assumption still governs.
        earlier = last_cue(english.CUES[cue].sub("", lead))
        return cue if earlier in (None, Cue.CONCLUDES) else earlier
    is_condition = cue in (Cue.NONE, Cue.PROSE) and english.CONDITION_AFTER.match(text, end)
    return Cue.CASE if is_condition else cue


def _is_called_a_mistake(mention: re.Match[str], mistake: re.Match[str]) -> bool:
    """The word covers the formulas after it until they are corrected, and the one before it."""
    text = mention.string
    if mistake.start() < mention.start():
        return not english.CORRECTION.search(text, mistake.start(), mention.start())
    return text.find("⟦", mention.end(), mistake.start()) < 0
