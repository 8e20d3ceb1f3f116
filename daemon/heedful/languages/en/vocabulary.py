"""Which words a template may pass over, and which words recognisers mix up."""

from heedful.languages.words import word_set


def _by_phrase(table: dict[str, str]) -> dict[str, list[str]]:
    meanings: dict[str, list[str]] = {}
    for word, phrases in table.items():
        for phrase in phrases.split(", "):
            meanings.setdefault(phrase, []).append(word)
    return meanings


WAKE_NAMES = word_set("jarvis jervis javis alexa heedful mycroft nabu porcupine")

COURTESY = WAKE_NAMES | word_set("please thanks thank cheers kindly mate")
"""Never part of what is dictated."""

LEAD_INS = COURTESY | word_set(
    "ai computer hey hi hello okay oh so well wait sorry no nope yes yeah yep yup but and also actually now"
    " then right all listen look anyway hmm mm huh excuse weight great good cool fine sure"
)
LEAD_IN_PHRASES = (
    "hold on", "hang on", "one moment", "one second", "one sec", "wait a minute", "wait a second",
    "wait a sec", "wait a moment", "just a second", "just a moment", "never mind", "by the way", "excuse me",
    "one more thing", "quick question", "good morning", "good evening", "do me a favor", "do me a favour",
    "i was wondering", "i wonder", "i was wondering if", "i wonder if", "is it possible to", "thank you",
    "do you think", "before that", "first", "stop", "i mean", "i said", "i meant", "do you mind",
    "a second", "do not forget to", "remember to", "make sure to", "make sure you", "i am", "i think",
    "i guess", "you know", "you know what", "why do not you", "while you are at it", "be so kind",
    "be a dear", "any chance", "is there any way", "one other thing", "if you could",
    "i got to", "i need you to", "i want you to", "i would like you to", "i need for you to",
)  # fmt: skip
CLOSING_PHRASES = (
    "thank you", "thank you very much", "thanks a lot", "for me", "will you", "would you", "can you",
    "could you", "if you can", "if you would", "if you could", "if you do not mind", "if possible", "i am",
    "am i", "after all", "right now", "real quick", "from now on", "you know", "i think", "i guess",
    "happen to", "for a while", "for a bit", "for now", "going to need", "going to want",
    "as well", "when you can", "when you get a chance", "at the moment",
)  # fmt: skip

REPAIRS = (
    "no", "nope", "i mean", "i meant", "sorry", "wait", "actually", "oops", "or rather", "rather",
    "make that", "make it", "scratch that", "correction",
)  # fmt: skip
"""They take back the words just before them."""

SOFT = word_set(
    "a an the my our your this that these those it me us i we you can could would will shall may might want"
    " like need to for of on in at with up just now then and also too so okay well right really very quick"
    " quickly go ahead let maybe perhaps possibly mind another new some little bit only here again today"
    " actually currently current exactly exact about as be stupid damn bloody nearly almost shh please"
    " instead straight away immediately completely whole entire already still yet real simply basically gonna"
    " trying try able existing upcoming scheduled"
)
"""They carry little, so any template may pass over them."""

ASKING = word_set(
    "what is are do does have has got there any tell know say give show read check see out get find which"
    " moment all hear back loud aloud far"
)
"""Only a question may pass over these: "is there an alarm at six" must not set one."""

PLAIN = word_set(
    "have has got get give do go going goes be been being am is are out down over there here by from old"
    " all any thing things one ones make keep set put better best rather bother happen possible good and"
    " altogether totally anyway though doing having using left yourself myself turn made them which"
)
"""They say little by themselves, but may in a phrase, so only a loose reading passes over them."""

NEGATIONS = word_set("not no never without except nor neither nope")

HEARSAY = word_set("he she they his her their him said says had usually always often normally sometimes hate")
"""A sentence with one of these is more likely a story than a request."""

WEIGHTY = NEGATIONS | word_set(
    "if unless why how who where when whether should did was were happens what is are does but or cancel"
    " delete remove clear erase wipe stop pause resume add change move reset restart snooze skip off rid arm"
    " armed disarm disarmed empty restore forget undo extend timer timers alarm alarms reminder reminders"
    " remind list lists note notes volume second seconds minute minutes hour hours day days week weeks month"
    " months year years half quarter tomorrow tonight yesterday morning afternoon evening night noon midnight"
    " pm every daily weekdays weekends am monday tuesday wednesday thursday friday saturday sunday before"
    " after until"
)
"""Passing over one of these would change the meaning. So would a number."""

DANGLING = word_set(
    "a an the my your our to for of and or but with from by than plus minus times divided every called named"
    " about at in into until because if i another"
)
"""A sentence that ends on one of these has broken off."""

OPENERS = word_set(
    "set start add put take cancel delete remove clear erase empty forget turn change move make read show"
    " tell give convert what which when how many much long is are was will do does"
)
"""A sentence of these and soft words alone, which ends on one of these, has broken off."""

_MIX_UPS = {
    "timer": "time",
    "to": "two, too, 2, into, onto",
    "for": "four, 4, fore",
    "add": "ad, at",
    "set": "sat, said",
    "pause": "paws",
    "wait": "weight",
    "read": "reed, red",
    "write": "right",
    "buy": "by, bye",
    "off": "of",
    "on": "in, onto",
    "mic": "mike",
}
_PARAPHRASES = {
    "read": "go through, run through, go over, run down, read through, walk me through, talk me through,"
    " pull up, bring up, look at, look up, play, play back, recap, rattle off",
    "delete": "get rid of, get shot of, do away with, throw out, throw away, toss, chuck out, ditch, nuke,"
    " axe, nix",
    "turn": "whack, ramp, nudge, notch, jack, kick, ease",
    "set": "set up, put in, line up, sort out, arrange, organise, organize, whack on, pop on, stick on,"
    " bung on",
    "add": "tack on, slap, bung, tag",
    "need": "want, would like, could do with, could use, require, am after",
    "want": "need, would like, would love, fancy",
    "i": "we",
    "my": "our",
    "what": "whatever",
    "me": "us",
    "remove": "take away, take out, lose",
    "left": "remaining, to go, to run",
}
MEANS = _by_phrase(_PARAPHRASES)
"""Other ways to say a word that many templates have."""

MIGHT_MEAN = _by_phrase(_MIX_UPS)
"""Words that sound the same, or nearly. The learned reader and `sounds` see through other mishearings."""
