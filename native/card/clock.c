#include "card/clock.h"

#include <time.h>

static const double WINDOW_S = 1;

double monotonic_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double origin_update(Origin *self, double now, double estimate) {
    while (self->count && self->lows[(self->first + self->count - 1) % MAX_LOWS].estimate >= estimate)
        self->count--;
    while (self->count == MAX_LOWS || (self->count && self->lows[self->first].at < now - WINDOW_S)) {
        self->first = (self->first + 1) % MAX_LOWS;
        self->count--;
    }
    int place = (self->first + self->count++) % MAX_LOWS;
    self->lows[place].at = now;
    self->lows[place].estimate = estimate;
    return self->lows[self->first].estimate;
}
