/* Mixes speech, the chime, the ring and music, and knows how far a reply has really been played.

   `mix_render` runs in the card's callback, so the lock is never held over anything slow.
   `heedful/audio/mixer.py` says what each function is for. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "card/music.h"

typedef struct Clip {
    struct Clip *next;
    size_t length, played;
    float samples[];
} Clip;

/* Speech that has been handed to the card. */
typedef struct {
    double heard_at, position, seconds;
    long reply;
} Stretch;

enum { STRETCHES = 512 };

typedef struct {
    _Atomic double target_gain;
    _Atomic double next_heard_at;

    pthread_mutex_t lock;
    double rate;
    Clip *speech,
        *unplayed; /* one list; what lies before `unplayed` waits to be freed outside the callback */
    Clip *chime, *ring;
    bool ringing;
    double gain, ring_gain; /* each moves to its target in a straight line, so that nothing clicks */
    long reply;
    uint64_t frames_rendered, stretch_count;
    Stretch stretches[STRETCHES]; /* a ring */
    Music music;
} Mix;

/* NULL if memory ran out. A function that is given a clip comes to own it. */
Clip *clip_of(const float *samples, size_t length);

/* False if memory ran out. Free it either way. */
bool mix_start(Mix *self);
void mix_free(Mix *self);
void mix_attach(Mix *self, int rate, Clip *ring);
void mix_play(Mix *self, long reply, Clip *speech);
bool mix_drop(Mix *self, long reply);
double mix_position(Mix *self, double time, long *reply);
void mix_chime(Mix *self, Clip *chime);
void mix_ring(Mix *self, bool on);
bool mix_busy(Mix *self);

/* Left is `out` plus `side`, and right is `out` minus `side`, which may be NULL. */
void mix_render(Mix *self, float *out, float *side, size_t frames, double heard_at);
