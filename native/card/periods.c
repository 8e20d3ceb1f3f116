#include "card/periods.h"

#include <stdlib.h>
#include <string.h>

bool periods_start(Periods *self, size_t capacity, size_t size) {
    self->capacity = capacity;
    self->size = size;
    self->stamps = calloc(capacity, sizeof *self->stamps);
    self->samples = calloc(capacity, size * sizeof *self->samples);
    return self->stamps && self->samples;
}

void periods_free(Periods *self) {
    free(self->stamps);
    free(self->samples);
}

bool periods_put(Periods *self, Stamp stamp, const float *samples) {
    if (periods_waiting(self) == self->capacity) return false;
    size_t place = self->written % self->capacity;
    self->stamps[place] = stamp;
    memcpy(self->samples + place * self->size, samples, self->size * sizeof *samples);
    self->written++;
    return true;
}

size_t periods_run(Periods *self, Stamp *stamp) {
    size_t waiting = periods_waiting(self), count = 1;
    if (!waiting) return 0;
    *stamp = self->stamps[self->taken % self->capacity];
    while (count < waiting && !self->stamps[(self->taken + count) % self->capacity].apart) count++;
    return count;
}

void periods_take(Periods *self, size_t count, float *samples) {
    for (size_t i = 0; i < count; i++, self->taken++)
        memcpy(samples + i * self->size, self->samples + self->taken % self->capacity * self->size,
               self->size * sizeof *samples);
}
