/* A block of samples, and sums over samples. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { RATE = 16000, BLOCK = 256, FRAME = 2 * BLOCK };

#define BLOCK_S ((double)BLOCK / RATE)
#define PI 3.14159265358979323846
/* A reference block below -60 dBFS counts as silent. */
#define PLAYING_ENERGY (BLOCK * 1e-6f)

/* Unlike fminf and fmaxf, these are one instruction everywhere. */
static inline float least(float a, float b) { return a < b ? a : b; }
static inline float most(float a, float b) { return a > b ? a : b; }

static inline int16_t to_pcm16(float sample) { return (int16_t)least(most(sample * 32768, -32768), 32767); }

/* A compiler may not reorder one running sum, so these keep several side by side. */
enum { LANES = 8 };

static inline float sum_of_lanes(const float lanes[LANES]) {
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
}

static inline float dot(const float *a, const float *b, size_t count) {
    float lanes[LANES] = {0}, rest = 0;
    size_t whole = count - count % LANES;
    for (size_t i = 0; i < whole; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++) lanes[lane] += a[i + lane] * b[i + lane];
    for (size_t i = whole; i < count; i++) rest += a[i] * b[i];
    return sum_of_lanes(lanes) + rest;
}

static inline float sum(const float *values, size_t count) {
    float lanes[LANES] = {0}, rest = 0;
    size_t whole = count - count % LANES;
    for (size_t i = 0; i < whole; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++) lanes[lane] += values[i + lane];
    for (size_t i = whole; i < count; i++) rest += values[i];
    return sum_of_lanes(lanes) + rest;
}

static inline float energy(const float *samples, size_t count) { return dot(samples, samples, count); }
