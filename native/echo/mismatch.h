/* Whether the room has changed. An error in step with the estimate is echo, not a user. */
#pragma once

#include "dsp/spectrum.h"

#define TINY 1e-9f

typedef struct {
    Spectrum cross;
    float echo_power[BINS], error_power[BINS];
} Mismatch;

void mismatch_start(Mismatch *self);
void mismatch_forget(Mismatch *self);
/* The share of the path that has changed. */
float mismatch_measure(Mismatch *self, const Spectrum *echo, const Spectrum *error);
