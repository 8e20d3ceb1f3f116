"""The phases of a conversation, and every way from one to another.

A phase is not stored: `State.phase` reads it off the parts that exist, and the first line that holds wins.

    fault      the sound card is gone
    ringing    a timer or an alarm sounds
    speaking   a reply has reached the loudspeaker
    muted      the microphone is off
    thinking   a reply is being written or synthesised
    waiting    a question has been asked, and its window is open
    listening  the user has the floor, or may take it without the wake word
    idle       only the wake word or the button starts anything

The property tests hold `step` to these tables. While it speaks or rings, `judging/` decides whether a sound
changes the phase at all; ducking does not.
"""

from heedful.conversation.notes import Phase

TRANSITIONS: dict[Phase, dict[Phase, str]] = {
    "idle": {
        "listening": "the wake word or the button",
    },
    "listening": {
        "idle": "the window closes, or a stop word",
    },
    "waiting": {
        "listening": "the wake word or a hold word; the question stays open",
    },
    "thinking": {
        "speaking": "its first audio is ready",
        "listening": "the user goes on, or calls again",
        "idle": "there was nothing to say, or it was stopped",
    },
    "speaking": {
        "listening": "it ends and a follow-up may come; or a verdict or the wake word cuts it",
        "waiting": "it ends with a question",
        "idle": "an announcement or a typed reply ends, or the button or a command stops it",
    },
    "ringing": {
        "listening": "a verdict or the wake word ends the ring",
        "speaking": "it gives up while its words are being said",
        "idle": "it gives up, or the button or a command ends it",
    },
    "muted": {
        "speaking": "an announcement or a typed reply is ready",
        "waiting": "the microphone is turned on as a question ends",
        "idle": "the microphone is turned on",
    },
    "fault": {
        "idle": "the sound card is back",
    },
}

FROM_ANY_PHASE: dict[Phase, str] = {
    "thinking": "a turn ends, a question times out, a reply resumes, or something is typed or announced",
    "ringing": "a timer or an alarm is due, and the user is not speaking",
    "muted": "the microphone is turned off, or what was sounding ends while it is off",
    "fault": "the sound card fails",
}
