/* A small recurrent network that tells a user's voice from what is left of the echo.
   `training/echo/network.py` makes its weights. */
#pragma once

#include "echo/features.h"

enum { INPUTS = 80, MEMORY = 80, JOINED = INPUTS + MEMORY, MIXED = 48, OUTPUTS = BANDS + 1 };

/* Each layer has a row of weights for each input, and then a row of biases. */
typedef struct {
    float enter[(FEATURES + 1) * INPUTS];
    float gates[(JOINED + 1) * 4 * MEMORY];
    float mix[(JOINED + 1) * MIXED];
    float leave[(MIXED + 1) * OUTPUTS];
} Weights;

typedef struct {
    Weights weights;
    float joined[JOINED]; /* the inputs, then what is recalled */
    float cells[MEMORY];
} Network;

/* Gives the user's share of each band's amplitude, and returns how likely it is that a user speaks. */
float network_judge(Network *self, const float features[FEATURES], float gains[BANDS]);
