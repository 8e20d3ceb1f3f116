#include "dsp/polyphase.h"

#include "dsp/block.h"

void polyphase_filter(const Polyphase *self, const float *frames, size_t channels, size_t start, size_t count,
                      float *restrict spare, float *restrict out) {
    size_t needed = polyphase_needs(self, start, count);
    for (size_t channel = 0; channel < channels; channel++) {
        for (size_t i = 0; i < needed; i++) spare[i] = frames[i * channels + channel];
        for (size_t i = 0, place = start; i < count; i++, place += self->down)
            out[i * channels + channel] =
                dot(spare + place / self->up, self->taps + place % self->up * self->length, self->length);
    }
}
