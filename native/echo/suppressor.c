#include "echo/suppressor.h"

static const float OPENS_FROM = 0.35f, OPEN_AT = 0.7f; /* the chance of a user's voice */
static const float CLOSING = 0.9f;                     /* a block */
static const float SILENCE[BLOCK];

void suppressor_rest(Suppressor *self, const float microphone[BLOCK], float gated[BLOCK]) {
    tracker_rest(&self->tracker, microphone);
    self->openness = 0;
    bands_pass(microphone, self->overlap, gated);
}

/* A wrong estimate adds echo. While it does, fade to the plain microphone. */
static void never_worse(Suppressor *self, const Cancelled *block, float linear[BLOCK]) {
    float heard[BLOCK];
    for (int i = 0; i < BLOCK; i++) heard[i] = block->residue[i] + block->echo[i];
    self->excess = 0.7f * self->excess + energy(block->residue, BLOCK) - 1.5f * energy(heard, BLOCK);
    float from = self->bypassed, to = self->bypassed = self->excess > 0;
    for (int i = 0; i < BLOCK; i++)
        linear[i] = block->residue[i] + (from + (to - from) * (float)(i + 1) / BLOCK) * block->echo[i];
}

float suppressor_clean(Suppressor *self, const Cancelled *block, float linear[BLOCK], float gated[BLOCK]) {
    float features[FEATURES], gains[BANDS];
    Spectrum residue;
    tracker_measure(&self->tracker, block, features, &residue);
    float near_voice = network_judge(&self->network, features, gains);
    /* Voice activity takes the faintest echo for speech, so with no user nothing passes at all. */
    float wanted = least((near_voice - OPENS_FROM) / (OPEN_AT - OPENS_FROM), 1);
    self->openness = most(wanted, self->openness > 0.01f ? self->openness * CLOSING : 0);
    if (self->openness > 0) {
        for (int band = 0; band < BANDS; band++) gains[band] *= self->openness;
        bands_resynthesise(&self->tracker.bands, &residue, gains, self->overlap, gated);
    } else {
        bands_pass(SILENCE, self->overlap, gated);
    }
    never_worse(self, block, linear);
    return near_voice;
}
