from heedful.config.settings import Settings
from heedful.conversation.heard import written
from heedful.speaking.espeak_voice import Espeak
from heedful.speaking.piper_voice import load_voice
from heedful.speaking.polyglot import Polyglot


class Noting:
    def __init__(self, voice, said):
        self._voice, self._said = voice, said

    def speak(self, text, rate=1.0):
        self._said.append((self, text))
        return self._voice.speak(text, rate)

    def speak_promptly(self, text, rate=1.0):
        yield self.speak(text, rate)


def test_words_in_another_script_go_to_that_voice_and_all_keep_their_place():
    said = []
    real = {"en": load_voice(Settings()), "ko": Espeak("ko", "ko"), "zh": Espeak("cmn", "zh")}
    voices = {code: Noting(voice, said) for code, voice in real.items()}
    text = "You have milk, 흰 우유, 牛奶 and 2 eggs."
    (speech,) = Polyglot("en", voices).speak_promptly(text)
    parts = [("en", "You have milk,"), ("ko", "흰 우유,"), ("zh", "牛奶"), ("en", "and 2 eggs.")]
    assert said == [(voices[code], part) for code, part in parts]
    assert written(speech.words) == text
    ends = [word.end for word in speech.words]
    assert ends == sorted(ends) and speech.duration_s - 0.6 < ends[-1] <= speech.duration_s

    said.clear()
    Polyglot("ko", voices).speak("우유 2개와 milk가 있어요.")
    assert said == [(voices["ko"], "우유 2개와 milk가 있어요.")]
