"""The demo's story with no models: its lines are typed, and the word lists alone judge an interruption."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.conversation.exchange import Request, Say, Turn
from heedful.languages.demo import Story
from heedful.replies.contract import Cancellation
from heedful.replies.responder import open_responder
from heedful.system_clock import SystemClock


def typed(settings: Settings, story: Story) -> Iterator[str]:
    lexicon = load_lexicon(settings)
    reply, shown = story.opening, 0
    with (
        tempfile.TemporaryDirectory(prefix="heedful-demo-") as state,
        closing(open_responder(settings, Path(state), SystemClock())) as responder,
    ):
        for line in story.line:
            found = reply.find(line.over, shown) if line.over else -1
            reached = found + len(line.over) if found >= 0 else len(reply)
            if part := reply[shown:reached].strip():
                yield f"HEEDFUL  {part}{' ...' if reached < len(reply) else ''}"
            shown, unheard = reached, reply[reached:].strip()
            yield f"USER     {line.text}"
            if unheard and lexicon.read(line.text).only("backchannel", "filler"):
                yield "           a backchannel, so it talks on"
                continue
            if unheard:
                yield f"           it falls silent; unheard: {unheard}"
            if reply:
                responder.report(Turn("assistant", reply[:shown], bool(unheard), unheard=unheard))
            request = re.sub(rf"(?i)^{re.escape(settings.wake.word)}\W*", "", line.text)
            outputs = responder.respond(Request(request, "text"), Cancellation())
            reply, shown = "".join(output.text for output in outputs if isinstance(output, Say)).strip(), 0
        yield f"HEEDFUL  {reply[shown:].strip()}"
