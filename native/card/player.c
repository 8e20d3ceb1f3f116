#include "card/player.h"

#include <math.h>
#include <stdlib.h>

#include "dsp/block.h"

static const double KEPT_S = 4;
/* Two steps of the converter, 84 dB down: amplifiers that sleep on digital silence stay awake. */
static const float HISS = 1e-4f;

bool player_start(Player *self, Clock *clock, Mix *mix, int rate, int channels, int period, bool hiss,
                  bool stereo) {
    self->clock = clock;
    self->mix = mix;
    self->rate = rate;
    self->channels = channels;
    self->hiss = hiss ? HISS : 0;
    player_restart(self);
    self->stereo = stereo && channels % 2 == 0;
    self->mid = calloc((size_t)period, sizeof *self->mid);
    self->both = calloc(2 * (size_t)period, sizeof *self->both);
    self->side = calloc((size_t)period, sizeof *self->side);
    return self->mid && self->side && self->both &&
           periods_start(&self->played, (size_t)ceil(KEPT_S * rate / period), 2 * (size_t)period);
}

void player_free(Player *self) {
    free(self->mid);
    free(self->both);
    free(self->side);
    periods_free(&self->played);
}

void player_restart(Player *self) {
    origin_forget(&self->origin);
    self->frames = 0;
    self->gap = true;
    self->queued_until = monotonic_now() - self->clock->origin;
}

static double when_heard(Player *self, double delay) {
    double now = monotonic_now(), elapsed = (double)self->frames / self->rate;
    double origin = origin_update(&self->origin, now, now + fmax(delay, 0) - elapsed);
    return fmax(origin + elapsed, now) - self->clock->origin;
}

/* From -1 to 1. */
static float next_random(Player *self) {
    self->random = self->random * 1664525u + 1013904223u;
    return (float)self->random * 0x1p-31f - 1;
}

int player_callback(const void *input, void *output, unsigned long frames,
                    const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags, void *context) {
    Player *self = context;
    (void)input;
    if (2 * frames != self->played.size) return paAbort;
    if (self->frames && flags & paOutputUnderflow) {
        self->underruns++;
        player_restart(self);
    }
    double heard_at = when_heard(self, times->outputBufferDacTime - times->currentTime);
    self->queued_until = heard_at + (double)frames / self->rate;
    mix_render(self->mix, self->mid, self->stereo ? self->side : NULL, frames, heard_at);
    for (size_t i = 0; i < frames; i++) {
        self->both[2 * i] = self->mid[i];
        self->both[2 * i + 1] = self->side[i];
    }

    bool silent = energy(self->both, 2 * frames) == 0;
    Stamp stamp = {heard_at, self->frames, self->gap || silent != self->was_silent};
    self->gap = !periods_put(&self->played, stamp, self->both);
    self->was_silent = silent;
    self->frames += (int64_t)frames;

    int16_t *out = output;
    for (size_t i = 0; i < frames; i++) {
        float mid = self->mid[i] + self->hiss * next_random(self), side = self->side[i];
        for (int channel = 0; channel < self->channels; channel++)
            *out++ = to_pcm16(channel % 2 ? mid - side : mid + side);
    }
    return paContinue;
}
