/* What the suppressor's network is told about each block. */
#pragma once

#include <stdbool.h>

#include "echo/bands.h"

/* The rows of a block's features. Levels are in bels, and those from ECHO to NOISE relative to the residue.
 */
enum { RESIDUE, PLAYED, ECHO, HEARD, DOUBT, NOISE, LIKE_ECHO, LIKE_DOUBT, IN_PHASE, ROWS };
enum { FEATURES = ROWS * BANDS + 2 };

/* As `Cancelled` in canceller.py. */
typedef struct {
    float residue[BLOCK], echo[BLOCK], reference[BLOCK], doubt[BINS];
    bool unsure;
} Cancelled;

typedef struct {
    Bands bands;
    float frames[ECHO + 1][FRAME], smoothed[BANDS], noise[BANDS];
    unsigned rested;
    double freshness;
} Tracker;

/* Call when the tables of `bands` have been filled. */
void tracker_start(Tracker *self);
/* Keep an eye on the room's noise, so that it isn't news when a reply begins. */
void tracker_rest(Tracker *self, const float microphone[BLOCK]);
void tracker_measure(Tracker *self, const Cancelled *block, float features[FEATURES], Spectrum *residue);
