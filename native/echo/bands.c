#include "echo/bands.h"

#include <string.h>

void bands_start(Bands *self) {
    for (int band = 0; band < BANDS; band++) {
        int first = 0, end = BINS;
        while (first < end && self->shares[band][first] == 0) first++;
        while (first < end && self->shares[band][end - 1] == 0) end--;
        self->first[band] = first;
        self->count[band] = end - first;
    }
}

void bands_analyse(const Bands *self, const float frame[FRAME], Spectrum *spectrum) {
    float windowed[FRAME];
    for (int i = 0; i < FRAME; i++) windowed[i] = frame[i] * self->window[i];
    spectrum_of(windowed, spectrum);
}

void bands_pool(const Bands *self, const float bins[BINS], float pooled[BANDS]) {
    for (int band = 0; band < BANDS; band++) {
        int first = self->first[band];
        pooled[band] = dot(bins + first, self->shares[band] + first, (size_t)self->count[band]);
    }
}

void bands_resynthesise(const Bands *self, const Spectrum *spectrum, const float gains[BANDS],
                        float overlap[OVERLAP], float block[BLOCK]) {
    Spectrum weighted = {0};
    for (int band = 0; band < BANDS; band++)
        for (int k = self->first[band]; k < self->first[band] + self->count[band]; k++) {
            weighted.re[k] += spectrum->re[k] * (self->shares[band][k] * gains[band]);
            weighted.im[k] += spectrum->im[k] * (self->shares[band][k] * gains[band]);
        }
    float frame[FRAME], *end = frame + BLOCK - OVERLAP;
    sound_of(&weighted, frame);
    for (int i = 0; i < BLOCK + OVERLAP; i++) end[i] *= self->synthesis[i];
    for (int i = 0; i < OVERLAP; i++) end[i] += overlap[i];
    memcpy(block, end, BLOCK * sizeof *block);
    memcpy(overlap, end + BLOCK, OVERLAP * sizeof *overlap);
}

void bands_pass(const float block[BLOCK], float overlap[OVERLAP], float late[BLOCK]) {
    memcpy(late, overlap, OVERLAP * sizeof *late);
    memcpy(late + OVERLAP, block, (BLOCK - OVERLAP) * sizeof *late);
    memcpy(overlap, block + BLOCK - OVERLAP, OVERLAP * sizeof *overlap);
}
