/* A frame's even and odd samples go through one complex transform of half the size: four radix-4 Stockham
   passes, which need no reordering and read memory in order. */
#include "dsp/spectrum.h"

#include <math.h>

enum { QUARTER = BLOCK / 4 };

/* For each pass, what the second to fourth outputs of each butterfly are turned by. */
typedef struct {
    float re[3][QUARTER], im[3][QUARTER];
} Turns;

static Turns turns[4];
static Spectrum odd_delay; /* one sample of the frame */

void spectrum_prepare(void) {
    for (int pass = 0; pass < 4; pass++)
        for (int output = 0; output < 3; output++)
            for (int group = 0; group < QUARTER; group++) {
                double angle = -2 * PI * (output + 1) * group / (BLOCK >> 2 * pass);
                turns[pass].re[output][group] = (float)cos(angle);
                turns[pass].im[output][group] = (float)sin(angle);
            }
    for (int k = 0; k < BINS; k++) {
        odd_delay.re[k] = (float)cos(PI * k / BLOCK);
        odd_delay.im[k] = (float)-sin(PI * k / BLOCK);
    }
}

/* A macro, since the loops are vectorised only where their sizes are constants. */
#define DEFINE_PASS(name, number)                                                               \
    static void name(const float *restrict re, const float *restrict im, float *restrict to_re, \
                     float *restrict to_im) {                                                   \
        enum { RUN = 1 << 2 * number };                                                         \
        const Turns *turn = &turns[number];                                                     \
        for (int group = 0; group < QUARTER / RUN; group++)                                     \
            for (int i = 0; i < RUN; i++) {                                                     \
                int a = RUN * group + i, b = a + QUARTER, c = b + QUARTER, d = c + QUARTER;     \
                int to = 4 * RUN * group + i;                                                   \
                float ac_re = re[a] + re[c], ac_im = im[a] + im[c];                             \
                float bd_re = re[b] + re[d], bd_im = im[b] + im[d];                             \
                float gap_re = re[a] - re[c], gap_im = im[a] - im[c];                           \
                float side_re = im[b] - im[d], side_im = re[d] - re[b];                         \
                float out_re[3] = {gap_re + side_re, ac_re - bd_re, gap_re - side_re};          \
                float out_im[3] = {gap_im + side_im, ac_im - bd_im, gap_im - side_im};          \
                to_re[to] = ac_re + bd_re;                                                      \
                to_im[to] = ac_im + bd_im;                                                      \
                for (int n = 0; n < 3; n++) {                                                   \
                    float cosine = turn->re[n][group], sine = turn->im[n][group];               \
                    to_re[to + RUN * (n + 1)] = out_re[n] * cosine - out_im[n] * sine;          \
                    to_im[to + RUN * (n + 1)] = out_re[n] * sine + out_im[n] * cosine;          \
                }                                                                               \
            }                                                                                   \
    }

DEFINE_PASS(first_pass, 0)
DEFINE_PASS(second_pass, 1)
DEFINE_PASS(third_pass, 2)
DEFINE_PASS(fourth_pass, 3)

/* In place. With its arguments swapped it is the inverse, unscaled. */
static void transform(float *re, float *im) {
    Spectrum spare;
    first_pass(re, im, spare.re, spare.im);
    second_pass(spare.re, spare.im, re, im);
    third_pass(re, im, spare.re, spare.im);
    fourth_pass(spare.re, spare.im, re, im);
}

void spectrum_of(const float frame[FRAME], Spectrum *spectrum) {
    Spectrum packed;
    for (int i = 0; i < BLOCK; i++) {
        packed.re[i] = 0.5f * frame[2 * i];
        packed.im[i] = 0.5f * frame[2 * i + 1];
    }
    transform(packed.re, packed.im);
    packed.re[BLOCK] = packed.re[0];
    packed.im[BLOCK] = packed.im[0];
    for (int k = 0; k < BLOCK; k++) {
        float even_re = packed.re[k] + packed.re[BLOCK - k], even_im = packed.im[k] - packed.im[BLOCK - k];
        float odd_re = packed.im[k] + packed.im[BLOCK - k], odd_im = packed.re[BLOCK - k] - packed.re[k];
        spectrum->re[k] = even_re + odd_re * odd_delay.re[k] - odd_im * odd_delay.im[k];
        spectrum->im[k] = even_im + odd_re * odd_delay.im[k] + odd_im * odd_delay.re[k];
    }
    for (int k = BLOCK; k < WIDTH; k++) spectrum->re[k] = spectrum->im[k] = 0;
    spectrum->re[BLOCK] = 2 * (packed.re[0] - packed.im[0]);
}

void sound_of(const Spectrum *spectrum, float frame[FRAME]) {
    const float *re = spectrum->re, *im = spectrum->im;
    Spectrum packed;
    for (int k = 0; k < BLOCK; k++) {
        float even_re = re[k] + re[BLOCK - k], even_im = im[k] - im[BLOCK - k];
        float odd_re = re[k] - re[BLOCK - k], odd_im = im[k] + im[BLOCK - k];
        packed.re[k] = even_re - (odd_im * odd_delay.re[k] - odd_re * odd_delay.im[k]);
        packed.im[k] = even_im + (odd_re * odd_delay.re[k] + odd_im * odd_delay.im[k]);
    }
    /* The first and last bins of a real sound have no imaginary part, whatever they were given. */
    packed.re[0] = re[0] + re[BLOCK];
    packed.im[0] = re[0] - re[BLOCK];
    transform(packed.im, packed.re);
    for (int i = 0; i < BLOCK; i++) {
        frame[2 * i] = packed.re[i] / FRAME;
        frame[2 * i + 1] = packed.im[i] / FRAME;
    }
}
