#include "echo/drift.h"

#include <math.h>

enum { SPAN = 6 }; /* blocks between two looks */
static const double MAX_RATE = BLOCK * 1e-3;
static const double DEVIATION_AT_START = BLOCK * 1.5e-4;
static const double RATE_WANDER = 1e-6;
static const double STEADY_LAG_WANDER = 2e-4;
static const double SLIDE_VARIANCE = 4e-4; /* of one look, however clear */

void drift_start(Drift *self) { self->variance = DEVIATION_AT_START * DEVIATION_AT_START; }

double drift_wander(const Drift *self) {
    return STEADY_LAG_WANDER + 40 * (self->variance + 4 * self->trend * self->trend);
}

void drift_look_away(Drift *self) { self->looking = false; }

static void compare(Drift *self, const Spectrum taps[PARTS]) {
    Spectrum turn = {0};
    for (int part = 0; part < PARTS; part++) add_product(&turn, &taps[part], &self->earlier[part]);
    double evidence = 1e-9, turned = 0;
    for (int k = 0; k < BINS; k++) {
        float weight = sqrtf(power_at(&turn, k)) * radians(k);
        evidence += (double)(weight * radians(k));
        turned += (double)(weight * atan2f(turn.im[k], turn.re[k]));
    }
    double slide = -turned / evidence / self->blocks;
    double noise = 10 / (evidence * SPAN * SPAN) + SLIDE_VARIANCE;
    self->variance += RATE_WANDER + 0.3 * self->trend * self->trend;
    double share = self->variance / (self->variance + noise);
    self->variance *= 1 - share;
    self->trend += 0.2 * (slide - self->trend);
    self->rate = fmin(fmax(self->rate + share * slide, -MAX_RATE), MAX_RATE);
}

void drift_watch(Drift *self, const Spectrum taps[PARTS], float variance[PARTS][WIDTH]) {
    if (self->looking) {
        if (++self->blocks < SPAN) return;
        compare(self, taps);
    }
    for (int part = 0; part < PARTS; part++)
        for (int k = 0; k < WIDTH; k++) {
            float weight = 1 / (variance[part][k] + 0.01f * power_at(&taps[part], k));
            self->earlier[part].re[k] = weight * taps[part].re[k];
            self->earlier[part].im[k] = -weight * taps[part].im[k];
        }
    self->looking = true;
    self->blocks = 0;
}
