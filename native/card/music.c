#include "card/music.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double FADE_S = 0.02;
/* Time constants: it gets out of the way at once, and comes back gently. */
static const double FALL_S = 0.02, RISE_S = 0.15;

bool music_start(Music *self) {
    self->ring = calloc(MUSIC_FRAMES, sizeof *self->ring);
    return self->ring;
}

void music_free(Music *self) { free(self->ring); }

size_t music_queued(const Music *self) { return (size_t)(self->added - self->played); }

size_t music_add(Music *self, const float *frames, size_t count) {
    size_t room = MUSIC_FRAMES - music_queued(self);
    if (count > room) count = room;
    for (size_t i = 0; i < count; i++)
        memcpy(self->ring[self->added++ % MUSIC_FRAMES], frames + 2 * i, sizeof *self->ring);
    return count;
}

void music_clear(Music *self, double rate) {
    size_t tail = self->fade > 0 ? (size_t)(FADE_S * rate) : 0;
    if (tail > music_queued(self)) tail = music_queued(self);
    for (size_t i = 0; i < tail; i++)
        for (int channel = 0; channel < 2; channel++)
            self->ring[(self->played + i) % MUSIC_FRAMES][channel] *= 1 - (float)i / (float)tail;
    self->ends_at = self->added = self->played + tail;
    self->flowing = false;
}

bool music_has_sound(const Music *self) { return music_queued(self) && (!self->wanted.held || self->fade > 0); }

static double towards(double value, double target, double rate) {
    return value + (target - value) / (rate * (target < value ? FALL_S : RISE_S));
}

void music_render(Music *self, float *mid, float *side, size_t frames, double rate) {
    if (music_queued(self) > self->cushion && self->added > self->ends_at) self->flowing = true;
    double step = 1 / (rate * FADE_S);
    for (size_t i = 0; i < frames; i++) {
        bool last_of_it = self->played < self->ends_at;
        if (!music_has_sound(self) || !(self->flowing || last_of_it)) {
            self->fade = 0;
            return;
        }
        if (self->fade == 0) { /* nothing sounds, so the level may jump */
            self->gain = self->wanted.gain;
            self->width = self->wanted.width;
        }
        self->gain = towards(self->gain, self->wanted.gain + 1e-9, rate); /* never down to a denormal */
        self->width = towards(self->width, self->wanted.width + 1e-9, rate);
        self->fade = self->wanted.held ? fmax(self->fade - step, 0) : fmin(self->fade + step, 1);
        self->fade = fmin(self->fade, (double)music_queued(self) * step);
        const float *frame = self->ring[self->played++ % MUSIC_FRAMES];
        float half = (float)(self->gain * self->fade / 2);
        mid[i] += (frame[0] + frame[1]) * half;
        if (side) side[i] = (frame[0] - frame[1]) * half * (float)self->width;
        if (self->played == self->added) {
            self->gaps += !last_of_it;
            self->flowing = false;
        }
    }
}
