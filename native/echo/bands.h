/* Frames of two blocks, their spectra in bands, and the way back to sound. `bands.py` makes the tables. */
#pragma once

#include "dsp/spectrum.h"

enum { BANDS = 32, OVERLAP = BLOCK / 2 }; /* the resynthesised sound is OVERLAP samples late */

typedef struct {
    float window[FRAME], synthesis[BLOCK + OVERLAP];
    float shares[BANDS][BINS];
    int first[BANDS], count[BANDS]; /* the bins in which a band has a share */
} Bands;

/* Call when the tables have been filled. */
void bands_start(Bands *self);
void bands_analyse(const Bands *self, const float frame[FRAME], Spectrum *spectrum);
void bands_pool(const Bands *self, const float bins[BINS], float pooled[BANDS]);
void bands_resynthesise(const Bands *self, const Spectrum *spectrum, const float gains[BANDS],
                        float overlap[OVERLAP], float block[BLOCK]);
/* A block unchanged but for the same delay, so that there is no seam between the two ways. */
void bands_pass(const float block[BLOCK], float overlap[OVERLAP], float late[BLOCK]);
