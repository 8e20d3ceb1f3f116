"""Korean by its sound: what speakers and recognisers do not keep apart is spelt alike."""

import unicodedata

_MERGED = str.maketrans(
    {
        "ᅢ": "ᅦ",
        "ᅤ": "ᅦ",
        "ᅨ": "ᅦ",
        "ᅫ": "ᅰ",
        "ᅬ": "ᅰ",
        "ᅴ": "ᅵ",
        "ᄁ": "ᄀ",
        "ᄄ": "ᄃ",
        "ᄈ": "ᄇ",
        "ᄊ": "ᄉ",
        "ᄍ": "ᄌ",
        **dict.fromkeys("ᆺᆻᆽᆾᇀᇂ", "ᆮ"),
        "ᆩ": "ᆨ",
        "ᆿ": "ᆨ",
        "ᇁ": "ᆸ",
    }
)


def sound(text: str) -> str:
    return unicodedata.normalize("NFD", text).translate(_MERGED)
