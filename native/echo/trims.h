/* The few numbers that bear on the whole echo at once: its gain, the loudspeaker's curve, its lag.

   Each is seen in every bin, so a small Kalman filter of their own finds them far sooner than the taps could.
 */
#pragma once

#include "echo/excitation.h"

/* Between the gain and the lag, which is in samples, lie the curve's shapes but the first. */
enum { GAIN = 0, LAG = SHAPES, TRIMS };

typedef struct {
    double covariance[TRIMS][TRIMS];
} Trims;

void trims_start(Trims *self);
void trims_doubt_lag(Trims *self, double variance);
/* How far to move each trim. `effects` is what each would add to the echo. */
void trims_correct(Trims *self, const Spectrum effects[TRIMS], const Spectrum *error,
                   const float trust[WIDTH], int blocks, float change[TRIMS]);
