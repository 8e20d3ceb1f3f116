/* How fast two sound cards' clocks walk apart, read from how the learnt echo path slides. */
#pragma once

#include <stdbool.h>

#include "echo/excitation.h"

typedef struct {
    double rate; /* samples a block by which the reference's delay must grow */
    double variance, trend;
    Spectrum earlier[PARTS];
    bool looking;
    int blocks;
} Drift;

void drift_start(Drift *self);
/* The variance, in samples a block, of the slide that `rate` doesn't yet account for. */
double drift_wander(const Drift *self);
/* The path has been moved on purpose. */
void drift_look_away(Drift *self);
void drift_watch(Drift *self, const Spectrum taps[PARTS], float variance[PARTS][WIDTH]);
