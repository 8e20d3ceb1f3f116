/* The second stage: from what a canceller left to the signals of `Cleaned` in cleaned.py. */
#pragma once

#include "echo/network.h"

typedef struct {
    Tracker tracker;
    Network network;
    float overlap[OVERLAP], openness, excess;
    bool bypassed;
} Suppressor;

void suppressor_rest(Suppressor *self, const float microphone[BLOCK], float gated[BLOCK]);
/* Returns how likely it is that a user speaks. */
float suppressor_clean(Suppressor *self, const Cancelled *block, float linear[BLOCK], float gated[BLOCK]);
