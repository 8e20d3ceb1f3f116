"""Whether a sound over a reply or a ring should stop it. The whole decision is here, in this order:

| Module | Asks |
|---|---|
| `evidence` | What is known of the sound so far? |
| `rules` | Is it certain: its own words, an expected answer, a listed phrase? |
| `model` | If not, what are the odds that it wants the floor? |
| `talker` | Is it the user at all, by loudness, voice and direction? |
| `timers` | Has it gone on, or gone unjudged, for too long? |
| `verdicts` | Puts these together, and applies the verdict to playback. |
"""
