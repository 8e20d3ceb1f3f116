/* The spectrum of a frame of two blocks, scaled as numpy's rfft and irfft are. */
#pragma once

#include "dsp/block.h"

/* Loops run over WIDTH, a whole number of vectors. Past BINS a spectrum is zero. */
enum { BINS = BLOCK + 1, WIDTH = BLOCK + 4 };

typedef struct {
    _Alignas(16) float re[WIDTH], im[WIDTH];
} Spectrum;

/* Call once, before the transforms. */
void spectrum_prepare(void);
void spectrum_of(const float frame[FRAME], Spectrum *spectrum);
void sound_of(const Spectrum *spectrum, float frame[FRAME]);

/* A bin's frequency, in radians a sample. */
static inline float radians(int bin) { return (float)bin * (float)(PI / BLOCK); }

static inline float power_at(const Spectrum *spectrum, int bin) {
    return spectrum->re[bin] * spectrum->re[bin] + spectrum->im[bin] * spectrum->im[bin];
}

static inline void add_product(Spectrum *restrict total, const Spectrum *a, const Spectrum *b) {
    for (int k = 0; k < WIDTH; k++) {
        total->re[k] += a->re[k] * b->re[k] - a->im[k] * b->im[k];
        total->im[k] += a->re[k] * b->im[k] + a->im[k] * b->re[k];
    }
}

static inline void add_scaled(Spectrum *restrict total, const Spectrum *part, float factor) {
    for (int k = 0; k < WIDTH; k++) {
        total->re[k] += factor * part->re[k];
        total->im[k] += factor * part->im[k];
    }
}
