#include "dsp/stir.h"

#include <math.h>
#include <string.h>

static const int EDGES_HZ[STIR_BANDS + 1] = {200, 700, 1500, 3000, 7000};
static const float SMOOTHING = 0.25f, FLOOR_RISE = 1.011f; /* a block: 3 dB a second */
static const float QUIETEST = 1e-7f;                       /* about one step of a 16-bit converter */

void stir_start(Stir *self) {
    for (int i = 0; i < FRAME; i++) self->window[i] = sinf((float)(PI / FRAME) * ((float)i + 0.5f));
    self->settling = 12;
}

static int bin_at(int hertz) { return hertz * FRAME / RATE; }

float stir_measure(Stir *self, const float block[BLOCK]) {
    float windowed[FRAME], largest = 1;
    Spectrum spectrum;
    memcpy(self->frame, self->frame + BLOCK, BLOCK * sizeof *block);
    memcpy(self->frame + BLOCK, block, BLOCK * sizeof *block);
    for (int i = 0; i < FRAME; i++) windowed[i] = self->frame[i] * self->window[i];
    spectrum_of(windowed, &spectrum);
    for (int band = 0; band < STIR_BANDS; band++) {
        int first = bin_at(EDGES_HZ[band]);
        size_t count = (size_t)(bin_at(EDGES_HZ[band + 1]) - first);
        float power = QUIETEST + energy(spectrum.re + first, count) + energy(spectrum.im + first, count);
        self->powers[band] += SMOOTHING * (power - self->powers[band]);
        float highest = self->settling ? HUGE_VALF : self->floors[band] * FLOOR_RISE;
        self->floors[band] = least(highest, self->powers[band]);
        largest = most(largest, self->powers[band] / self->floors[band]);
    }
    self->settling -= self->settling > 0;
    return 10 * log10f(largest);
}
