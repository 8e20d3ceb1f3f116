/* A polyphase filter over a live stream. `heedful/audio/alsa/converter.py` designs it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    float *taps; /* `2 * half` for each of `up` phases */
    int64_t up, down, half;

    float *held; /* one row of `capacity` frames for each channel */
    int64_t channels, capacity, held_count, held_from, next;
} Converter;

/* These that return a bool return false if memory ran out. */
bool converter_start(Converter *self, const float *taps, int up, int down, int half);
void converter_free(Converter *self);
/* The next input is this frame, with silence before it, and may have another number of channels. */
void converter_restart(Converter *self, int64_t frame);
/* Channels are interleaved. */
bool converter_add(Converter *self, const float *frames, int64_t count, int64_t channels);
/* How many frames can be taken, from output number `next` on. */
int64_t converter_ready(const Converter *self);
void converter_take(Converter *self, int64_t count, float *restrict frames);
