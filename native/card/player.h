/* The playback stream's callback. It never waits for the interpreter, so a busy one causes no gap. */
#pragma once

#include <portaudio.h>

#include "card/clock.h"
#include "card/mix.h"
#include "card/periods.h"

typedef struct {
    Periods played; /* mid and side, interleaved; sound and silence are kept apart */
    _Atomic double queued_until;
    _Atomic int underruns;

    Clock *clock;
    Mix *mix;
    Origin origin;
    double rate;
    int64_t frames; /* since playback last started */
    float *mid, *side, *both, hiss;
    uint32_t random;
    int channels;
    bool stereo, was_silent, gap;
} Player;

/* False if memory ran out. Free it either way. */
bool player_start(Player *self, Clock *clock, Mix *mix, int rate, int channels, int period, bool hiss,
                  bool stereo);
void player_free(Player *self);
/* Call while the stream is stopped. */
void player_restart(Player *self);
PaStreamCallback player_callback;
