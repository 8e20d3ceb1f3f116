#include "echo/excitation.h"

#include <math.h>
#include <string.h>

void excitation_start(Excitation *self) { self->curve[0] = 1; }

static void slide(Excitation *self, const float block[BLOCK]) {
    float shaped[SHAPES][BLOCK + 1];
    shaped[0][0] = self->last_sample;
    memcpy(shaped[0] + 1, block, BLOCK * sizeof *block);
    self->last_sample = block[BLOCK - 1];
    for (int i = 0; i <= BLOCK; i++) {
        float sample = shaped[0][i], size = fabsf(sample);
        shaped[1][i] = sample * size;
        shaped[2][i] = shaped[1][i] * size;
        shaped[3][i] = shaped[2][i] * size;
        shaped[4][i] = sample * sample;
    }
    for (int shape = 0; shape < SHAPES; shape++) {
        float *frame = self->frames[shape];
        memcpy(frame, frame + BLOCK, BLOCK * sizeof *frame);
        for (int i = 0; i < BLOCK; i++) frame[BLOCK + i] = shaped[shape][i + 1] - EMPHASIS * shaped[shape][i];
    }
}

void excitation_add(Excitation *self, const float block[BLOCK]) {
    slide(self, block);
    self->newest_shapes = (self->newest_shapes + HELD - 1) % HELD;
    self->newest_spectrum = (self->newest_spectrum + PARTS - 1) % PARTS;
    for (int shape = 0; shape < SHAPES; shape++)
        spectrum_of(self->frames[shape], &self->shapes[self->newest_shapes][shape]);
    excitation_remix(self, 0, &self->spectra[self->newest_spectrum]);
}

void excitation_rewrite(Excitation *self, const float past[PAST]) {
    self->last_sample = past[0];
    slide(self, past + 1);
    for (int block = 1; block <= HELD; block++) excitation_add(self, past + 1 + block * BLOCK);
}

void excitation_remix(const Excitation *self, int blocks_ago, Spectrum *mixed) {
    const Spectrum *shapes = excitation_shapes(self, blocks_ago);
    *mixed = (Spectrum){0};
    for (int shape = 0; shape < SHAPES; shape++) add_scaled(mixed, &shapes[shape], self->curve[shape]);
}
