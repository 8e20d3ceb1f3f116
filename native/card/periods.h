/* A bounded queue of periods, from a stream's callback to one reader. It has no lock to wait for. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double time; /* of its first frame, on the capture clock */
    int64_t frame;
    bool apart; /* not to be joined to the period before */
} Stamp;

typedef struct {
    size_t capacity, size; /* periods, and the samples in each */
    Stamp *stamps;
    float *samples;
    _Atomic uint64_t written, taken;
} Periods;

/* False if memory ran out. Free it either way. */
bool periods_start(Periods *self, size_t capacity, size_t size);
void periods_free(Periods *self);
static inline size_t periods_waiting(Periods *self) { return (size_t)(self->written - self->taken); }
/* False if it is full. */
bool periods_put(Periods *self, Stamp stamp, const float *samples);
/* How many of the waiting periods join up, and the stamp of the first. */
size_t periods_run(Periods *self, Stamp *stamp);
void periods_take(Periods *self, size_t count, float *samples);
