#include "echo/mismatch.h"

#include <math.h>

static const float CHANCE_COHERENCE = 0.25f;
static const float SMOOTHING = 0.2f;

void mismatch_start(Mismatch *self) {
    for (int k = 0; k < BINS; k++) self->echo_power[k] = self->error_power[k] = TINY;
}

void mismatch_forget(Mismatch *self) { self->cross = (Spectrum){0}; }

float mismatch_measure(Mismatch *self, const Spectrum *echo, const Spectrum *error) {
    Spectrum *cross = &self->cross;
    float weights[BINS], shares[BINS];
    for (int k = 0; k < BINS; k++) {
        cross->re[k] += SMOOTHING * (error->re[k] * echo->re[k] + error->im[k] * echo->im[k] - cross->re[k]);
        cross->im[k] += SMOOTHING * (error->im[k] * echo->re[k] - error->re[k] * echo->im[k] - cross->im[k]);
        self->echo_power[k] += SMOOTHING * (power_at(echo, k) + TINY - self->echo_power[k]);
        self->error_power[k] += SMOOTHING * (power_at(error, k) + TINY - self->error_power[k]);
        weights[k] = sqrtf(self->echo_power[k]);
        shares[k] = power_at(cross, k) / (self->echo_power[k] * self->error_power[k]);
    }
    float total = sum(weights, BINS), coherence = dot(shares, weights, BINS) / total;
    if (coherence <= CHANCE_COHERENCE) return 0;
    float faintest = 0.01f * sum(self->echo_power, BINS) / BINS;
    for (int k = 0; k < BINS; k++) shares[k] = self->error_power[k] / (self->echo_power[k] + faintest);
    return (coherence - CHANCE_COHERENCE) * least(dot(shares, weights, BINS) / total, 1);
}
