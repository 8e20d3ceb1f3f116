#include "dsp/between.h"

#include <math.h>
#include <string.h>

#include "dsp/block.h"

void read_between(const float *audio, double fraction, size_t count, float *restrict out) {
    if (fraction == 0) {
        memcpy(out, audio, count * sizeof *out);
        return;
    }
    float kernel[2 * REACH];
    for (int i = 0; i < 2 * REACH; i++) {
        double angle = (i + 1 - REACH - fraction) * PI, window = cos(angle / (2 * REACH));
        kernel[i] = (float)(sin(angle) / angle * window * window);
    }
    for (size_t i = 0; i < count; i++) out[i] = dot(audio + i + 1 - REACH, kernel, 2 * REACH);
}
