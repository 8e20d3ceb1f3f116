"""Songs asked for by a name that is hard to tell from the request, or in another script."""

import pytest

from heedful.config.media import MediaSettings
from heedful.config.settings import Settings
from heedful.media.jukebox import Jukebox
from heedful.replies.responder import open_responder
from tests.media.deck import write_song
from tests.replies.talking import Talk

SONGS = [
    ("Let It Be", "The Beatles"),
    ("Stop and Stare", "OneRepublic"),
    ("Thank You", "Dido"),
    ("Who Comes Next", "Nobody"),
    ("晴天", "周杰伦"),
    ("情天", "无名"),
    ("倔強（Live）", "五月天"),
    ("我的歌声里", "曲婉婷"),
    ("좋은 날", "아이유"),
    ("봄날", "방탄소년단"),
    ("벚꽃 엔딩", "버스커 버스커"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("songs")
    for number, (title, artist) in enumerate(SONGS):
        write_song(folder / f"album/{number}.mp3", 400, 3, title=title, artist=artist)
    return folder


def played(folder, tmp_path, language, requests):
    """For each request, the title that it plays, or else its reply."""
    settings = Settings(language=language, media=MediaSettings(folders=(folder,)))
    jukebox, talk, found = Jukebox(settings, tmp_path), Talk(tmp_path, settings), {}
    talk.responder.close()
    talk.responder = open_responder(settings, tmp_path, talk.clock, jukebox=jukebox)
    assert jukebox.library.scanned.wait(30)
    for request in requests:
        jukebox.player.stop()
        reply = talk.say(request)
        found[request] = jukebox.status().title or reply
    talk.responder.close()
    jukebox.close()
    return found


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "en",
            {
                "Play Let It Be.": "Let It Be",
                "Play Thank You.": "Thank You",
                "Play Who Comes Next.": "Who Comes Next",
                "Play Stop and Stare.": "Stop and Stare",
                "Play 晴天.": "晴天",
                "Play 봄날.": "봄날",
            },
        ),
        (
            "zh",
            {
                "播放晴天": "晴天",
                "播放情天": "情天",
                "我想听周结论的歌": "晴天",
                "播放周杰伦的青天": "晴天",
                "放一首舞月天的歌": "倔強（Live）",
                "播放倔强": "倔強（Live）",
                "播放我的歌声里": "我的歌声里",
                "播放 Let It Be": "Let It Be",
                "播放王菲": "没有找到“王菲”。",
                "播放阴天": "没有找到“阴天”。",
            },
        ),
        (
            "ko",
            {
                "아이유 노래 틀어 줘": "좋은 날",
                "아이유의 좋은날 틀어줘": "좋은 날",
                "벗꽃엔딩 틀어 줘": "벚꽃 엔딩",
                "방탄 소년단 노래 들려줘": "봄날",
                "봄날을 재생해 줘": "봄날",
                "트와이스 노래 틀어 줘": "‘트와이스’를 찾지 못했어요.",
            },
        ),
    ],
)
def test_a_name_is_found_by_its_sound(folder, tmp_path, language, expected):
    assert played(folder, tmp_path, language, expected) == expected
