/* The reference as the Kalman filter sees it: distorted, pre-emphasised, one spectrum a block. */
#pragma once

#include "dsp/spectrum.h"

enum {
    PARTS = 28,     /* blocks of echo path: 448 ms */
    REHEARSED = 96, /* past blocks that can be gone over again */
    SHAPES = 5,     /* the loudspeaker's curve is a weighted sum of x, x|x|, x³, x³|x| and x² */
    HELD = PARTS + REHEARSED,
    PAST = (HELD + 1) * BLOCK + 1,
};

/* Flattening speech keeps its strong low notes from leaking into the other bins. */
#define EMPHASIS 0.8f

typedef struct {
    float curve[SHAPES];
    float frames[SHAPES][FRAME], last_sample;
    Spectrum shapes[HELD][SHAPES], spectra[PARTS]; /* rings */
    int newest_shapes, newest_spectrum;
} Excitation;

/* These start from zeroed memory, as does every `_start` in this folder. */
void excitation_start(Excitation *self);
void excitation_add(Excitation *self, const float block[BLOCK]);
void excitation_rewrite(Excitation *self, const float past[PAST]);
/* An earlier block's spectrum through the curve as it is known now. */
void excitation_remix(const Excitation *self, int blocks_ago, Spectrum *mixed);

static inline const Spectrum *excitation_shapes(const Excitation *self, int blocks_ago) {
    return self->shapes[(self->newest_shapes + blocks_ago) % HELD];
}

static inline const Spectrum *excitation_spectrum(const Excitation *self, int blocks_ago) {
    return &self->spectra[(self->newest_spectrum + blocks_ago) % PARTS];
}
