"""The media player entity. Its one volume sets both the voice and the music, and its mute turns both down."""

from typing import Any

from heedful.service.live import Live
from heedful.service.satellite.messages import pb

_KEY = 1
_SOME_VOLUME = 50
_PAUSE, _VOLUME_SET, _VOLUME_MUTE, _PLAY_MEDIA, _STOP, _PLAY, _BROWSE, _ANNOUNCE = (
    1 << bit for bit in (0, 2, 3, 9, 12, 14, 17, 20)
)
_STATES = {"playing": pb.MEDIA_PLAYER_STATE_PLAYING, "paused": pb.MEDIA_PLAYER_STATE_PAUSED}
_ACTIONS = {
    pb.MEDIA_PLAYER_COMMAND_PLAY: "play",
    pb.MEDIA_PLAYER_COMMAND_PAUSE: "pause",
    pb.MEDIA_PLAYER_COMMAND_STOP: "stop",
}


class Player:
    def __init__(self, live: Live) -> None:
        self._live = live
        self._before_mute = 0

    def entity(self) -> Any:
        features = _PAUSE | _VOLUME_SET | _VOLUME_MUTE | _PLAY_MEDIA | _STOP | _PLAY | _BROWSE | _ANNOUNCE
        return pb.ListEntitiesMediaPlayerResponse(
            key=_KEY, object_id="player", name="Player", supports_pause=True, feature_flags=features
        )

    def state(self) -> Any:
        jukebox, volume = self._live.jukebox, self._volume()
        state = _STATES.get(jukebox.status().state if jukebox else "", pb.MEDIA_PLAYER_STATE_IDLE)
        shown = volume or self._before_mute
        return pb.MediaPlayerStateResponse(key=_KEY, state=state, volume=shown / 100, muted=not volume)

    def obey(self, command: Any) -> None:
        jukebox = self._live.jukebox
        if command.has_volume and 0 <= command.volume <= 1:
            self._before_mute = 0
            self._set_volume(round(100 * command.volume))
        if command.has_media_url and jukebox:
            jukebox.play_address(command.media_url, cast=True)
        if not command.has_command:
            return
        if command.command in _ACTIONS and jukebox:
            jukebox.command(_ACTIONS[command.command])
        elif command.command == pb.MEDIA_PLAYER_COMMAND_MUTE:
            self._before_mute = self._volume() or self._before_mute
            self._set_volume(0)
        elif command.command == pb.MEDIA_PLAYER_COMMAND_UNMUTE:
            self._set_volume(self._volume() or self._before_mute or _SOME_VOLUME)

    def _volume(self) -> int:
        jukebox = self._live.jukebox
        return jukebox.volume if jukebox and jukebox.status().state != "idle" else self._live.status().volume

    def _set_volume(self, volume: int) -> None:
        self._live.set_volume(volume)
        if self._live.jukebox:
            self._live.jukebox.set_volume(volume)
