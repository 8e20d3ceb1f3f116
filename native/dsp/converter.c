#include "dsp/converter.h"

#include <stdlib.h>
#include <string.h>

#include "dsp/block.h"

static size_t bytes(int64_t floats) { return (size_t)floats * sizeof(float); }

bool converter_start(Converter *self, const float *taps, int up, int down, int half) {
    *self = (Converter){.taps = malloc(bytes(2 * half * up)), .up = up, .down = down, .half = half};
    if (self->taps) memcpy(self->taps, taps, bytes(2 * half * up));
    converter_restart(self, 0);
    return self->taps;
}

void converter_free(Converter *self) {
    free(self->taps);
    free(self->held);
}

static int64_t first_output_from(const Converter *self, int64_t frame) {
    return frame > 0 ? (frame * self->up + self->down - 1) / self->down : 0;
}

void converter_restart(Converter *self, int64_t frame) {
    self->channels = self->capacity = 0;
    self->held_count = self->half;
    self->held_from = frame - self->half;
    self->next = first_output_from(self, frame);
}

static bool make_room(Converter *self, int64_t capacity, int64_t channels) {
    float *held = calloc((size_t)channels, bytes(capacity));
    if (!held) return false;
    for (int64_t channel = 0; channel < self->channels && channel < channels; channel++)
        memcpy(held + channel * capacity, self->held + channel * self->capacity, bytes(self->held_count));
    free(self->held);
    self->held = held;
    self->capacity = capacity;
    self->channels = channels;
    return true;
}

bool converter_add(Converter *self, const float *frames, int64_t count, int64_t channels) {
    int64_t total = self->held_count + count;
    if ((total > self->capacity || channels != self->channels) && !make_room(self, total, channels))
        return false;
    for (int64_t channel = 0; channel < channels; channel++) {
        float *end = self->held + channel * self->capacity + self->held_count;
        for (int64_t i = 0; i < count; i++) end[i] = frames[i * channels + channel];
    }
    self->held_count = total;
    return true;
}

int64_t converter_ready(const Converter *self) {
    /* At the same rate there is nothing to filter, and so nothing to wait for. */
    int64_t ahead = self->up == self->down ? 0 : self->half;
    int64_t count = first_output_from(self, self->held_from + self->held_count - ahead) - self->next;
    return count > 0 ? count : 0;
}

void converter_take(Converter *self, int64_t count, float *restrict frames) {
    if (!count) return;
    int64_t length = 2 * self->half, first = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t place = self->next++ * self->down;
        const float *taps = self->taps + place % self->up * length;
        first = place / self->up + 1 - self->half - self->held_from;
        for (int64_t channel = 0; channel < self->channels; channel++) {
            const float *window = self->held + channel * self->capacity + first;
            *frames++ = self->up == self->down ? window[self->half - 1] : dot(window, taps, (size_t)length);
        }
    }
    self->held_from += first;
    self->held_count -= first;
    for (float *row = self->held; row < self->held + self->channels * self->capacity; row += self->capacity)
        memmove(row, row + first, bytes(self->held_count));
}
