#include "echo/kalman.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Ages count the blocks in which something was played. */
enum {
    NEWBORN = 32,  /* until then the upkeep runs on every block */
    YOUNG = 200,   /* until then it also learns from past blocks */
    OLDEST = 1000, /* nothing depends on a greater age, so it need never overflow */
    UPKEEP_EVERY = 4,
};

static const float STEP = 1.25f, CERTAINTY_GAIN = 0.3f;
static const float REHEARSAL_STEP = 1.5f, REHEARSAL_CERTAINTY_GAIN = 0.1f;
static const float PATH_WANDER = 3e-5f; /* share of the path's power that changes in a block */
static const double MAX_PATH_POWER = 1000;

static int fewest(int a, int b) { return a < b ? a : b; }

void kalman_start(Kalman *self) {
    excitation_start(&self->excitation);
    trims_start(&self->trims);
    drift_start(&self->drift);
    mismatch_start(&self->mismatch);
    self->played_energy = (double)TINY;
    for (int k = 0; k < BINS; k++) self->played_power[k] = TINY;
}

void kalman_restart(Kalman *self) {
    self->hold = self->age = self->rehearsable = self->since_upkeep = 0;
    memset(self->profile, 0, sizeof self->profile);
    memset(&self->path, 0, sizeof self->path);
    memset(self->variance, 0, sizeof self->variance);
    drift_look_away(&self->drift);
    kalman_remember(self);
}

void kalman_loosen(Kalman *self) {
    for (int part = 0; part < PARTS; part++)
        for (int k = 0; k < WIDTH; k++) self->path.certainty[part][k] *= 0.1f;
    if (self->age >= YOUNG) self->rehearsable = fewest(self->rehearsable, NEWBORN);
    self->age = fewest(self->age, YOUNG * 2 / 3);
}

void kalman_remember(Kalman *self) { self->remembered = self->path; }

void kalman_recall(Kalman *self) {
    self->path = self->remembered;
    self->hold = self->rehearsable = 0;
    mismatch_forget(&self->mismatch);
    drift_look_away(&self->drift);
    trims_doubt_lag(&self->trims, 0.1);
}

void kalman_advance(Kalman *self, int samples) {
    path_advance(&self->path, samples);
    self->since_upkeep = UPKEEP_EVERY;
    drift_look_away(&self->drift);
    kalman_remember(self);
}

static void spectrum_of_block(const float block[BLOCK], Spectrum *spectrum) {
    float frame[FRAME] = {0};
    memcpy(frame + BLOCK, block, BLOCK * sizeof *block);
    spectrum_of(frame, spectrum);
}

static void error_of(const float heard[BLOCK], const float echo[BLOCK], Spectrum *error) {
    float left[BLOCK];
    for (int i = 0; i < BLOCK; i++) left[i] = heard[i] - echo[i];
    spectrum_of_block(left, error);
}

/* The echo, and what each trim would add to it. */
static void take_apart(const Kalman *self, float echo[BLOCK], Spectrum effects[TRIMS]) {
    memset(echo, 0, BLOCK * sizeof *echo);
    for (int shape = 0; shape < SHAPES; shape++) {
        const Spectrum *played[PARTS];
        float share[BLOCK], weight = self->excitation.curve[shape];
        for (int part = 0; part < PARTS; part++)
            played[part] = excitation_shapes(&self->excitation, part) + shape;
        path_echo(&self->path, played, share);
        for (int i = 0; i < BLOCK; i++) echo[i] += weight * share[i];
        if (shape != GAIN) spectrum_of_block(share, &effects[shape]);
    }
    spectrum_of_block(echo, &effects[GAIN]);
    for (int k = 0; k < WIDTH; k++) {
        effects[LAG].re[k] = radians(k) * effects[GAIN].im[k];
        effects[LAG].im[k] = -radians(k) * effects[GAIN].re[k];
    }
}

/* Let certainty fade, and expect large taps where the path has proved strong. */
static void reconsider(Kalman *self, float mismatch, int blocks) {
    const Spectrum *newest = excitation_spectrum(&self->excitation, 0);
    float weights[BINS], strength[WIDTH];
    for (int k = 0; k < BINS; k++) {
        self->played_power[k] += 0.05f * (power_at(newest, k) + TINY - self->played_power[k]);
        weights[k] = sqrtf(self->played_power[k]);
    }
    float total = sum(weights, BINS), fading = (float)blocks * (PATH_WANDER + mismatch / 8);
    float ceiling = (float)(fmin(self->heard_energy / self->played_energy, MAX_PATH_POWER) + 1e-6);
    int peak = 0;
    for (int part = 0; part < PARTS; part++) {
        float *certainty = self->path.certainty[part];
        for (int k = 0; k < WIDTH; k++) strength[k] = power_at(&self->path.taps[part], k);
        self->profile[part] = dot(strength, weights, BINS) / total;
        float shared = self->profile[part] + 1e-3f * ceiling;
        for (int k = 0; k < WIDTH; k++) certainty[k] /= 1 + certainty[k] * ((strength[k] + shared) * fading);
        if (self->profile[part] > self->profile[peak]) peak = part;
    }
    float anywhere = most(0.01f, expf(-0.1f * (float)self->age));
    for (int part = 0; part < PARTS; part++) {
        float near_peak = expf(-0.3f * (float)abs(part - peak));
        float expected = 3 * self->profile[part] + 0.02f * ceiling * (near_peak + (1 - near_peak) * anywhere);
        for (int k = 0; k < WIDTH; k++)
            self->variance[part][k] = 1 / (self->path.certainty[part][k] + 1 / expected);
    }
}

/* The echo that the taps' variance leaves room for. */
static void find_doubt(const Kalman *self, const Spectrum *const played[PARTS], float *restrict doubt) {
    memset(doubt, 0, WIDTH * sizeof *doubt);
    for (int part = 0; part < PARTS; part++)
        for (int k = 0; k < WIDTH; k++) doubt[k] += self->variance[part][k] * power_at(played[part], k);
}

/* One over the error to be expected, some of which leaks in from the bins on each side. */
static void find_trust(const float doubt[WIDTH], const float noise[WIDTH], float weight, float trust[WIDTH]) {
    float expected[WIDTH + 2] = {0};
    for (int k = 0; k < WIDTH; k++) expected[k + 1] = doubt[k] + weight * noise[k];
    for (int k = 0; k < WIDTH; k++)
        trust[k] = 1 / (0.25f * expected[k] + 0.5f * expected[k + 1] + 0.25f * expected[k + 2] + TINY);
}

static void update(Kalman *self, const Spectrum *const played[PARTS], const Spectrum *error,
                   const float trust[WIDTH], float step, float certainty_gain) {
    Spectrum push;
    float certainty[WIDTH];
    for (int k = 0; k < WIDTH; k++) {
        push.re[k] = error->re[k] * (step * trust[k]);
        push.im[k] = error->im[k] * (step * trust[k]);
        certainty[k] = certainty_gain * trust[k];
    }
    path_update(&self->path, played, self->variance, &push, certainty);
}

/* Moves the trims, and takes what they explain out of the error. */
static void trim(Kalman *self, const Spectrum effects[TRIMS], Spectrum *error, const float trust[WIDTH],
                 int blocks) {
    float change[TRIMS];
    trims_correct(&self->trims, effects, error, trust, blocks, change);
    for (int i = 0; i < TRIMS; i++) add_scaled(error, &effects[i], -change[i]);
    path_trim(&self->path, 1 + change[GAIN], change[LAG]);
    for (int shape = 1; shape < SHAPES; shape++) self->excitation.curve[shape] += change[shape];
}

static void learn(Kalman *self, const Spectrum *const played[PARTS], const float heard[BLOCK], bool one_clock,
                  float echo[BLOCK]) {
    Spectrum effects[TRIMS], error;
    float trust[WIDTH];
    int blocks = self->since_upkeep;
    bool upkeep = self->age < NEWBORN || blocks == UPKEEP_EVERY;
    if (upkeep) {
        path_constrain(&self->path);
        take_apart(self, echo, effects);
    } else {
        path_echo(&self->path, played, echo);
    }
    error_of(heard, echo, &error);
    for (int k = 0; k < WIDTH; k++)
        self->disturbance[k] += 0.65f * (power_at(&error, k) - self->disturbance[k]);
    if (upkeep) reconsider(self, mismatch_measure(&self->mismatch, &effects[GAIN], &error), blocks);
    find_doubt(self, played, self->doubt);
    find_trust(self->doubt, self->disturbance, 1.3f, trust);
    if (upkeep) {
        if (!one_clock) trims_doubt_lag(&self->trims, blocks * drift_wander(&self->drift));
        trim(self, effects, &error, trust, blocks);
        self->since_upkeep = 0;
    }
    update(self, played, &error, trust, STEP, CERTAINTY_GAIN);
}

static const float *keep_emphasised(Kalman *self, const float microphone[BLOCK]) {
    self->newest_heard = (self->newest_heard + REHEARSED - 1) % REHEARSED;
    float *heard = self->heard[self->newest_heard];
    heard[0] = microphone[0] - EMPHASIS * self->last_heard;
    for (int i = 1; i < BLOCK; i++) heard[i] = microphone[i] - EMPHASIS * microphone[i - 1];
    self->last_heard = microphone[BLOCK - 1];
    return heard;
}

static float undo_emphasis(float before, float echo[BLOCK]) {
    /* Left alone, rounding would hold a faded echo at the smallest, and slowest, of numbers. */
    float last = fabsf(before) > 1e-30f ? before : 0;
    for (int i = 0; i < BLOCK; i++) echo[i] = last = echo[i] + EMPHASIS * last;
    return last;
}

static void follow_levels(Kalman *self, float heard_energy, const Spectrum *played) {
    float played_energy = (energy(played->re, WIDTH) + energy(played->im, WIDTH)) / (2 * BINS);
    self->heard_energy = 0.99 * self->heard_energy + (double)heard_energy;
    self->played_energy = 0.99 * (self->played_energy + (double)played_energy) + (double)TINY;
}

static void list_played(const Kalman *self, const Spectrum *played[PARTS]) {
    for (int part = 0; part < PARTS; part++) played[part] = excitation_spectrum(&self->excitation, part);
}

void kalman_play(Kalman *self, const float reference[BLOCK]) {
    excitation_add(&self->excitation, reference);
    self->playing = energy(reference, BLOCK) > PLAYING_ENERGY;
}

void kalman_foresee(const Kalman *self, float echo[BLOCK]) {
    const Spectrum *played[PARTS];
    list_played(self, played);
    path_echo(&self->path, played, echo);
    undo_emphasis(self->last_echo, echo);
}

void kalman_hear(Kalman *self, const float microphone[BLOCK], bool one_clock, float echo[BLOCK]) {
    const Spectrum *played[PARTS];
    list_played(self, played);
    const float *heard = keep_emphasised(self, microphone);
    self->rehearsable = fewest(self->rehearsable + 1, REHEARSED);
    self->since_upkeep = fewest(self->since_upkeep + 1, UPKEEP_EVERY);
    self->worth_rehearsing = 0;
    bool playing = self->playing;
    float heard_energy = energy(heard, BLOCK);
    if (self->hold) {
        self->hold -= playing;
        drift_look_away(&self->drift);
        path_echo(&self->path, played, echo);
    } else if (heard_energy > 0 &&
               (playing || self->age)) { /* a muted microphone says nothing about the room */
        self->age = fewest(self->age + playing, OLDEST);
        follow_levels(self, heard_energy, played[0]);
        learn(self, played, heard, one_clock, echo);
        if (playing && !one_clock) drift_watch(&self->drift, self->path.taps, self->variance);
        if (playing && self->age < YOUNG) self->worth_rehearsing = self->rehearsable;
    } else {
        memset(echo, 0, BLOCK * sizeof *echo);
    }
    self->last_echo = undo_emphasis(self->last_echo, echo);
}

void kalman_rehearse(Kalman *self, int blocks_ago) {
    Spectrum earlier[PARTS], error;
    const Spectrum *played[PARTS];
    float echo[BLOCK], doubt[WIDTH], noise[WIDTH], trust[WIDTH];
    for (int part = 0; part < PARTS; part++) {
        excitation_remix(&self->excitation, blocks_ago + part, &earlier[part]);
        played[part] = &earlier[part];
    }
    path_echo(&self->path, played, echo);
    error_of(self->heard[(self->newest_heard + blocks_ago) % REHEARSED], echo, &error);
    for (int k = 0; k < WIDTH; k++) noise[k] = power_at(&error, k);
    find_doubt(self, played, doubt);
    find_trust(doubt, noise, 2, trust);
    update(self, played, &error, trust, REHEARSAL_STEP, REHEARSAL_CERTAINTY_GAIN);
}
