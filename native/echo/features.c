#include "echo/features.h"

#include <math.h>
#include <string.h>

enum { LOOK_EVERY = 8 }; /* blocks, while resting */
static const float FLOOR = 1e-7f, RANGE = 5;
static const float NOISE_RISE = 1.015f; /* a block: 4 dB a second */

void tracker_start(Tracker *self) {
    bands_start(&self->bands);
    for (int band = 0; band < BANDS; band++) self->noise[band] = 1e6f;
    self->freshness = 1;
}

static void slide(float frame[FRAME], const float block[BLOCK]) {
    memcpy(frame, frame + BLOCK, BLOCK * sizeof *frame);
    memcpy(frame + BLOCK, block, BLOCK * sizeof *frame);
}

void tracker_rest(Tracker *self, const float microphone[BLOCK]) {
    slide(self->frames[RESIDUE], microphone);
    self->freshness = 1;
    if (++self->rested % LOOK_EVERY != 2) return;
    Spectrum spectrum;
    float powers[BINS], rise = powf(NOISE_RISE, LOOK_EVERY);
    bands_analyse(&self->bands, self->frames[RESIDUE], &spectrum);
    for (int k = 0; k < BINS; k++) powers[k] = power_at(&spectrum, k);
    bands_pool(&self->bands, powers, self->smoothed);
    for (int band = 0; band < BANDS; band++)
        self->noise[band] = least(self->noise[band] * rise, self->smoothed[band] + FLOOR);
}

/* Every row but NOISE, as powers. */
static void pool_rows(Tracker *self, const float doubt[BINS], float rows[ROWS][BANDS], Spectrum *residue) {
    Spectrum played, echo;
    float bins[ROWS][BINS];
    bands_analyse(&self->bands, self->frames[RESIDUE], residue);
    bands_analyse(&self->bands, self->frames[PLAYED], &played);
    bands_analyse(&self->bands, self->frames[ECHO], &echo);
    for (int k = 0; k < BINS; k++) {
        float heard_re = residue->re[k] + echo.re[k], heard_im = residue->im[k] + echo.im[k];
        float size = sqrtf(power_at(residue, k));
        bins[RESIDUE][k] = power_at(residue, k);
        bins[PLAYED][k] = power_at(&played, k);
        bins[ECHO][k] = power_at(&echo, k);
        bins[HEARD][k] = heard_re * heard_re + heard_im * heard_im;
        bins[DOUBT][k] = doubt[k];
        bins[LIKE_ECHO][k] = size * sqrtf(bins[ECHO][k]);
        bins[LIKE_DOUBT][k] = size * sqrtf(doubt[k]);
        bins[IN_PHASE][k] = residue->re[k] * echo.re[k] + residue->im[k] * echo.im[k];
    }
    for (int row = 0; row < ROWS; row++)
        if (row != NOISE) bands_pool(&self->bands, bins[row], rows[row]);
}

void tracker_measure(Tracker *self, const Cancelled *block, float features[FEATURES], Spectrum *residue) {
    float rows[ROWS][BANDS];
    slide(self->frames[RESIDUE], block->residue);
    slide(self->frames[PLAYED], block->reference);
    slide(self->frames[ECHO], block->echo);
    pool_rows(self, block->doubt, rows, residue);
    for (int band = 0; band < BANDS; band++) {
        for (int row = 0; row < NOISE; row++) rows[row][band] += FLOOR;
        self->smoothed[band] += 0.4f * (rows[RESIDUE][band] - self->smoothed[band]);
        rows[NOISE][band] = self->noise[band] = least(self->noise[band] * NOISE_RISE, self->smoothed[band]);
        rows[LIKE_ECHO][band] /= sqrtf(rows[RESIDUE][band] * rows[ECHO][band]);
        rows[LIKE_DOUBT][band] /= sqrtf(rows[RESIDUE][band] * rows[DOUBT][band]);
        rows[IN_PHASE][band] /= sqrtf(rows[RESIDUE][band] * rows[ECHO][band]);
        for (int row = 0; row <= NOISE; row++) rows[row][band] = log10f(rows[row][band]);
        for (int row = ECHO; row <= NOISE; row++)
            rows[row][band] = least(most(rows[row][band] - rows[RESIDUE][band], -RANGE), RANGE);
    }
    memcpy(features, rows, sizeof rows);
    features[FEATURES - 2] = block->unsure;
    features[FEATURES - 1] = (float)self->freshness;
    self->freshness *= self->freshness > 1e-3 ? 0.97 : 0;
}
