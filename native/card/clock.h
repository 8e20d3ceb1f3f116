/* Timekeeping for the two streams, in seconds. */
#pragma once

#include <stdatomic.h>

double monotonic_now(void);

/* The capture clock: it follows the microphone's samples while there are any, and the monotonic clock between
   openings. `origin` is when it read zero. */
typedef struct {
    _Atomic double origin;
} Clock;

enum { MAX_LOWS = 512 };

/* When a stream's frame 0 passed the converter, on the monotonic clock.
   A callback can only run late, so the earliest recent estimate is the best, and it follows drift too. */
typedef struct {
    struct {
        double at, estimate;
    } lows[MAX_LOWS]; /* a ring, rising */
    int first, count;
} Origin;

static inline void origin_forget(Origin *self) { self->count = 0; }
double origin_update(Origin *self, double now, double estimate);
