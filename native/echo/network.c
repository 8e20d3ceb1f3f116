#include "echo/network.h"

#include <math.h>
#include <string.h>

static float sigmoid(float value) { return 1 / (1 + expf(-value)); }

/* tanhf takes several times as long. */
static float squash(float value) { return 2 * sigmoid(2 * value) - 1; }

static inline void layer(const float *weights, const float *inputs, int count, float *restrict outputs,
                         int width) {
    memcpy(outputs, weights + count * width, (size_t)width * sizeof *outputs);
    for (int i = 0; i < count; i++) {
        if (inputs[i] == 0) continue; /* as many are, once rectified */
        for (int j = 0; j < width; j++) outputs[j] += inputs[i] * weights[i * width + j];
    }
}

static void rectify(float *values, int count) {
    for (int i = 0; i < count; i++) values[i] = most(values[i], 0);
}

float network_judge(Network *self, const float features[FEATURES], float gains[BANDS]) {
    float gates[4 * MEMORY], mixed[MIXED], outputs[OUTPUTS];
    const float *admit = gates, *keep = admit + MEMORY, *news = keep + MEMORY, *show = news + MEMORY;
    layer(self->weights.enter, features, FEATURES, self->joined, INPUTS);
    rectify(self->joined, INPUTS);
    layer(self->weights.gates, self->joined, JOINED, gates, 4 * MEMORY);
    for (int i = 0; i < MEMORY; i++) {
        self->cells[i] = sigmoid(keep[i]) * self->cells[i] + sigmoid(admit[i]) * squash(news[i]);
        self->joined[INPUTS + i] = sigmoid(show[i]) * squash(self->cells[i]);
    }
    layer(self->weights.mix, self->joined, JOINED, mixed, MIXED);
    rectify(mixed, MIXED);
    layer(self->weights.leave, mixed, MIXED, outputs, OUTPUTS);
    for (int band = 0; band < BANDS; band++) gains[band] = sigmoid(outputs[band]);
    return sigmoid(outputs[BANDS]);
}
