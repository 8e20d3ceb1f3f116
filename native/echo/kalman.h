/* The echo path, learnt by a partitioned frequency-domain Kalman filter.

   Each tap carries its own certainty, and each block moves it by how much of the error that tap could
   explain. So the filter learns fast while it knows little, and holds still by itself while the user talks.
   `heedful/audio/_native.pyi` says what each function is for. */
#pragma once

#include "echo/drift.h"
#include "echo/mismatch.h"
#include "echo/path.h"
#include "echo/trims.h"

typedef struct {
    int hold, age, worth_rehearsing;
    float profile[PARTS], doubt[WIDTH];
    Drift drift;

    Excitation excitation;
    Trims trims;
    Mismatch mismatch;
    Path path, remembered;
    float variance[PARTS][WIDTH], disturbance[WIDTH], played_power[BINS];
    float heard[REHEARSED][BLOCK]; /* a ring */
    int newest_heard, rehearsable, since_upkeep;
    float last_heard, last_echo;
    bool playing;
    double heard_energy, played_energy;
} Kalman;

void kalman_start(Kalman *self);
void kalman_restart(Kalman *self);
void kalman_loosen(Kalman *self);
void kalman_remember(Kalman *self);
void kalman_recall(Kalman *self);
void kalman_advance(Kalman *self, int samples);
/* Each block is played and then heard. In between, its echo can be foreseen. */
void kalman_play(Kalman *self, const float reference[BLOCK]);
void kalman_foresee(const Kalman *self, float echo[BLOCK]);
void kalman_hear(Kalman *self, const float microphone[BLOCK], bool one_clock, float echo[BLOCK]);
void kalman_rehearse(Kalman *self, int blocks_ago);
