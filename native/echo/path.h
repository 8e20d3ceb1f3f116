/* The echo's path, in parts of one block: each tap, and how certain it is. */
#pragma once

#include "echo/excitation.h"

typedef struct {
    Spectrum taps[PARTS];
    float certainty[PARTS][WIDTH];
} Path;

/* The second half of the frame that the path makes of `played`, which is newest first. */
void path_echo(const Path *self, const Spectrum *const played[PARTS], float echo[BLOCK]);
/* Updates spill past each part's end; this cuts that off. */
void path_constrain(Path *self);
/* `samples` is at most the path's length. */
void path_advance(Path *self, int samples);
/* Make it louder by a factor, and later by a fraction of a sample. */
void path_trim(Path *self, float gain, float lag);
/* Move each tap by its variance and its share in `push`, and add to its certainty. */
void path_update(Path *restrict self, const Spectrum *const played[PARTS], float variance[PARTS][WIDTH],
                 const Spectrum *push, const float certainty[WIDTH]);
