"""The kinds of request that the learned reader knows, as its training data names them, and their intents."""

from collections.abc import Mapping

_INTENTS = {
    "timer.set": "timer_start timer_start_two timer_start_several timer_start_until timer_start_either",
    "timer.query": "timer_left timer_left_for timer_run_for",
    "timer.change": "timer_extend timer_shorten timer_reset timer_rename",
    "timer.pause": "timer_pause",
    "timer.resume": "timer_resume",
    "timer.cancel": "timer_cancel timer_cancel_but",
    "alarm.set": "alarm_set_alarm alarm_set_two",
    "alarm.query": "alarm_list_alarms alarm_until",
    "alarm.cancel": "alarm_cancel alarm_skip",
    "alarm.change": "alarm_move alarm_shift",
    "alarm.snooze": "snooze_snooze snooze_snooze_again",
    "reminder.set": "reminder_set_reminder reminder_set_before",
    "reminder.query": "reminder_list_reminders",
    "reminder.cancel": "reminder_cancel",
    "reminder.change": "reminder_move reminder_shift",
    "list.add": "list_add list_add_more list_add_unasked list_add_after_name",
    "list.create": "list_create",
    "list.query": "list_read list_read_unasked list_needed list_holds list_names",
    "list.remove": "list_remove list_remove_unasked list_delete",
    "note.add": "note_add note_add_fact",
    "note.query": "note_read",
    "note.delete": "note_delete note_delete_all",
    "bin.query": "bin_read",
    "bin.restore": "bin_restore bin_restore_item",
    "bin.empty": "bin_empty",
    "time": "calendar_time calendar_time_ahead calendar_time_and_day calendar_time_here",
    "date": "calendar_day calendar_is_it calendar_month calendar_until",
    "weather": "weather_forecast",
    "calendar.query": "agenda_read agenda_find",
    "calculate": "arithmetic_calculate arithmetic_pair arithmetic_pair_2 arithmetic_pair_3 arithmetic_pair_4"
    " arithmetic_pair_5 arithmetic_pair_6 arithmetic_carry_on",
    "convert": "units_convert measures_weigh measures_sticks measures_into_sticks measures_gas_mark"
    " measures_into_gas_mark measures_share",
    "coin": "chance_coin",
    "dice": "chance_dice",
    "joke": "chance_joke",
    "spell": "words_spell words_letters",
    "define": "words_define",
    "music.play": "media_play media_queue",
    "radio.play": "media_radio",
    "podcast.play": "media_podcast media_next_episode media_previous_episode media_restart_episode",
    "media.control": "media_next_track media_previous_track media_pause media_resume media_restart media_seek"
    " media_shuffle media_repeat media_playing media_owned",
    "volume.set": "sound_set_volume sound_loudest sound_quietest sound_half_volume",
    "volume.up": "sound_louder",
    "volume.down": "sound_quieter",
    "volume.query": "sound_volume",
    "volume.mute": "sound_silence",
    "speech.rate": "sound_rate sound_faster sound_slower sound_normal_rate",
    "microphone.mute": "sound_mute",
    "microphone.unmute": "sound_unmute",
    "history.forget": "system_forget",
    "system.shutdown": "system_shut_down",
    "system.reboot": "system_reboot",
    "repeat": "talk_repeat",
    "help": "talk_abilities",
    "cancel": "talk_dismiss",
}
INTENTS: Mapping[str, list[str]] = {label: names.split() for label, names in _INTENTS.items()}
LABELS: Mapping[str, str] = {name: label for label, names in INTENTS.items() for name in names}

ALSO = dict.fromkeys(("volume.up", "volume.down"), INTENTS["volume.set"])
"""People's labels do not tell "up a bit" from "up to 80"."""

ANSWERS = ("yes", "no", "unsure")
"""To a question. The reader may take words for a no, but never for a yes."""

NO_REQUEST = ("other", "chat", *ANSWERS)
"""Words with these labels may as well be a remark, or part of what is dictated."""

FREELY_WORDED = ("weather", "music.play", "radio.play", "podcast.play", "joke", "calendar.query")
