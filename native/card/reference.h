/* The software reference: what was played, laid on the capture clock by the card's timestamps. */
#pragma once

#include "dsp/block.h"
#include "dsp/converter.h"

/* The reference is given this much early, since a canceller can model a delay but never an advance. */
#define LEAD_S 0.016

enum { SPAN = 512 * BLOCK, MAX_CHANNELS = 2 };

typedef struct {
    Converter *converter;
    double rate;
    int channels; /* interleaved */
    int64_t taken, written; /* positions count samples of the capture clock */
    double origin;          /* when playback's frame 0 was heard */
    double used_origin;     /* NAN at first */
    double told_origin;     /* by the timestamps, when `moved` was last set */
    double followed_at;     /* when the origin was last moved, in seconds of playback */
    double pause_s;
    bool moved;
    float ring[SPAN * MAX_CHANNELS];
} Reference;

void reference_start(Reference *self, Converter *converter, int channels);
/* Nothing is playing or about to. */
bool reference_resting(const Reference *self);
/* `count` frames, of which the first is number `frame` since playback's last start.
   False if memory ran out. */
bool reference_add(Reference *self, int64_t frame, double heard_at, const float *audio, size_t count);
/* What was due after this time has been dropped. */
void reference_cut(Reference *self, double time);
/* The block from this sample on. Returns whether the alignment may have moved since the last one. */
bool reference_take(Reference *self, int64_t start, float *block);
