/* The filter of `heedful/audio/alsa/converter.py`. */
#pragma once

#include <stddef.h>

typedef struct {
    const float *taps; /* `length` for each of `up` phases */
    size_t length, up, down;
} Polyphase;

/* How many frames it takes to make `count`, of which there must be one at least. */
static inline size_t polyphase_needs(const Polyphase *self, size_t start, size_t count) {
    return (start + (count - 1) * self->down) / self->up + self->length;
}

/* The first output's taps begin `start / up` frames in. Channels are interleaved; `spare` has room for one.
 */
void polyphase_filter(const Polyphase *self, const float *frames, size_t channels, size_t start, size_t count,
                      float *restrict spare, float *restrict out);
