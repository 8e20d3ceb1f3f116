"""Which words a template may pass over, and which words recognisers mix up."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


WAKE_NAMES = word_set("jarvis jervis javis alexa computer heedful mycroft nabu porcupine")

COURTESY = WAKE_NAMES | word_set("please thanks thank cheers kindly mate")
"""Never part of what is dictated."""

LEAD_INS = COURTESY | word_set(
    "hey hi hello okay oh so well wait sorry no nope yes yeah yep yup but and also actually now then right"
    " all listen look anyway hmm mm huh excuse great good cool fine sure"
)
LEAD_IN_PHRASES = (
    "hold on", "hang on", "one moment", "one second", "one sec", "wait a minute", "wait a second",
    "wait a sec", "wait a moment", "just a second", "just a moment", "never mind", "by the way", "excuse me",
    "one more thing", "quick question", "good morning", "good evening", "do me a favor", "do me a favour",
    "i was wondering", "i wonder", "i was wondering if", "i wonder if", "is it possible to", "thank you",
    "do you think", "before that", "first", "stop", "i mean", "i said", "i meant", "do you mind", "a second",
)  # fmt: skip
CLOSING_PHRASES = (
    "thank you", "thank you very much", "thanks a lot", "for me", "will you", "would you", "can you",
    "could you", "if you can", "if you would", "if you could", "if you do not mind", "if possible",
)  # fmt: skip

SOFT = word_set(
    "a an the my our your this that these those it me us i we you can could would will shall may might want"
    " like need to for of on in at with up just now then and also too so okay well right really very quick"
    " quickly go ahead let maybe perhaps possibly mind another new some little bit only here again today"
    " actually currently current exactly exact about as be am stupid damn bloody please instead straight away"
    " immediately completely whole entire already still yet"
)
"""They carry little, so any template may pass over them."""

ASKING = word_set(
    "what is are do does have has got there any tell know say give show read check see out get find which"
    " moment all set hear back loud aloud far"
)
"""Only a question may pass over these: "is there an alarm at six" must not set one."""

NEGATIONS = word_set("not no never without except nor neither nope")

WEIGHTY = NEGATIONS | word_set(
    "if unless why how who where when whether should did was were happens what is are does but or"
    " cancel delete remove clear erase wipe stop pause resume add change move reset restart snooze skip off"
    " empty restore forget undo extend timer timers alarm alarms reminder reminders remind list lists note"
    " notes"
    " volume second seconds minute minutes hour hours day days week weeks month months year years half"
    " quarter"
    " tomorrow tonight yesterday morning afternoon evening night noon midnight pm every daily weekdays"
    " weekends"
    " monday tuesday wednesday thursday friday saturday sunday before after until"
)
"""Passing over one of these would change the meaning. So would a number."""

DANGLING = word_set(
    "a an the my your our to for of and or but with from by than plus minus times divided every called named"
    " about at in into until because if i another"
)
"""A sentence that ends on one of these has broken off."""

_MIX_UPS = (
    "timer: time timers tymer tamer timor timur dimer tima tyler tiber primer tire",
    "alarm: alarms alarum alum arm llama alam",
    "list: lists lest lift least liszt lis less lust",
    "to: two too 2 into onto",
    "for: four 4 fore far",
    "add: ad at had and adds added ed",
    "set: sat said sit sets send setting",
    "start: starts starting stark",
    "pause: paws pours pose pores pas pass",
    "cancel: council counsel cancelled canceled cancels console",
    "delete: deleted deletes",
    "remind: reminds remained reminded rewind",
    "remove: removed",
    "wake: weight wait woke week make",
    "bin: been ben bean bend bing",
    "note: notes node",
    "notes: nodes knots",
    "read: reed red",
    "write: right",
    "buy: by bye",
    "off: of",
    "on: in onto",
    "mute: moot newt",
    "mic: mike",
    "volume: volumes",
    "louder: loader lauder",
    "quieter: quiter",
    "left: lift",
    "an: and",
    "a: and",
    "what: watt",
)


def _mix_ups() -> dict[str, list[str]]:
    meant: dict[str, list[str]] = {}
    for line in _MIX_UPS:
        word, heard = line.split(": ")
        for other in heard.split():
            meant.setdefault(other, []).append(word)
    return meant


MIGHT_MEAN = _mix_ups()
