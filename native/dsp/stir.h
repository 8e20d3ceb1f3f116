/* Notices any sound that stands out from a room's steady noise, at a small share of a model's cost. */
#pragma once

#include "dsp/spectrum.h"

enum { STIR_BANDS = 4 }; /* several, since a hum or a hiss hides a voice in only some */

typedef struct {
    float frame[FRAME], window[FRAME];
    float powers[STIR_BANDS], floors[STIR_BANDS];
    int settling; /* blocks until the smoothed powers can set a floor */
} Stir;

void stir_start(Stir *self);
/* How far the band that stands out most is over its floor, in dB. */
float stir_measure(Stir *self, const float block[BLOCK]);
