#include "echo/path.h"

#include <math.h>
#include <string.h>

void path_echo(const Path *self, const Spectrum *const played[PARTS], float echo[BLOCK]) {
    Spectrum total = {0};
    float frame[FRAME];
    for (int part = 0; part < PARTS; part++) add_product(&total, played[part], &self->taps[part]);
    sound_of(&total, frame);
    memcpy(echo, frame + BLOCK, BLOCK * sizeof *echo);
}

void path_constrain(Path *self) {
    float frame[FRAME];
    for (int part = 0; part < PARTS; part++) {
        sound_of(&self->taps[part], frame);
        memset(frame + BLOCK, 0, BLOCK * sizeof *frame);
        spectrum_of(frame, &self->taps[part]);
    }
}

void path_advance(Path *self, int samples) {
    float response[2 * PARTS * BLOCK] = {0}, frame[FRAME];
    for (int part = 0; part < PARTS; part++) {
        sound_of(&self->taps[part], frame);
        memcpy(response + part * BLOCK, frame, BLOCK * sizeof *frame);
    }
    memset(frame, 0, sizeof frame);
    for (int part = 0; part < PARTS; part++) {
        memcpy(frame, response + samples + part * BLOCK, BLOCK * sizeof *frame);
        spectrum_of(frame, &self->taps[part]);
    }
    size_t gone = (size_t)lrint((double)samples / BLOCK), row = sizeof self->certainty[0];
    memmove(self->certainty, self->certainty + gone, (PARTS - gone) * row);
    memset(self->certainty + PARTS - gone, 0, gone * row);
}

void path_trim(Path *self, float gain, float lag) {
    Spectrum factor;
    for (int k = 0; k < WIDTH; k++) {
        factor.re[k] = gain * cosf(lag * radians(k));
        factor.im[k] = -gain * sinf(lag * radians(k));
    }
    for (Spectrum *taps = self->taps; taps < self->taps + PARTS; taps++)
        for (int k = 0; k < WIDTH; k++) {
            float re = taps->re[k], im = taps->im[k];
            taps->re[k] = re * factor.re[k] - im * factor.im[k];
            taps->im[k] = re * factor.im[k] + im * factor.re[k];
        }
}

void path_update(Path *restrict self, const Spectrum *const played[PARTS], float variance[PARTS][WIDTH],
                 const Spectrum *push, const float certainty[WIDTH]) {
    for (int part = 0; part < PARTS; part++) {
        const Spectrum *cause = played[part];
        for (int k = 0; k < WIDTH; k++) {
            float re = cause->re[k], im = cause->im[k], freedom = variance[part][k];
            self->taps[part].re[k] += (re * push->re[k] + im * push->im[k]) * freedom;
            self->taps[part].im[k] += (re * push->im[k] - im * push->re[k]) * freedom;
            self->certainty[part][k] += (re * re + im * im) * certainty[k];
        }
    }
}
