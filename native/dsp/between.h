/* Reading a sound between its samples, by windowed-sinc interpolation. */
#pragma once

#include <stddef.h>

/* Samples needed on each side of one that is read between two others. */
enum { REACH = 16 };

/* `count` samples from `fraction` past `audio[0]`. Unless that is 0, REACH samples around them are read. */
void read_between(const float *audio, double fraction, size_t count, float *restrict out);
