#include "echo/trims.h"

#include <math.h>

static const double INDEPENDENT_SHARE = 0.2; /* neighbouring bins repeat each other's evidence */
static const double VARIANCE_AT_START[TRIMS] = {0, 0.3, 0.3, 0.3, 0.01, 0};
static const double WANDER[TRIMS] = {1e-4, 1e-6, 1e-6, 1e-6, 1e-6, 0}; /* variance a block */

void trims_start(Trims *self) {
    for (int i = 0; i < TRIMS; i++) self->covariance[i][i] = VARIANCE_AT_START[i];
}

void trims_doubt_lag(Trims *self, double variance) { self->covariance[LAG][LAG] += variance; }

/* In double precision, because the shapes are much alike. */
static double agreement(const Spectrum *a, const Spectrum *b, const float trust[WIDTH]) {
    double total = 0;
    for (int k = 0; k < BINS; k++)
        total +=
            (double)trust[k] * ((double)a->re[k] * (double)b->re[k] + (double)a->im[k] * (double)b->im[k]);
    return INDEPENDENT_SHARE * total;
}

/* Gauss-Jordan with pivoting: the right half becomes the left half's inverse times the right half. */
static void solve(double rows[TRIMS][2 * TRIMS]) {
    for (int step = 0; step < TRIMS; step++) {
        int best = step;
        for (int i = step + 1; i < TRIMS; i++)
            if (fabs(rows[i][step]) > fabs(rows[best][step])) best = i;
        double pivot = rows[best][step];
        for (int j = 0; j < 2 * TRIMS; j++) {
            double scaled = rows[best][j] / pivot;
            rows[best][j] = rows[step][j];
            rows[step][j] = scaled;
        }
        for (int i = 0; i < TRIMS; i++) {
            double factor = i == step ? 0 : rows[i][step];
            for (int j = 0; j < 2 * TRIMS; j++) rows[i][j] -= factor * rows[step][j];
        }
    }
}

void trims_correct(Trims *self, const Spectrum effects[TRIMS], const Spectrum *error,
                   const float trust[WIDTH], int blocks, float change[TRIMS]) {
    double information[TRIMS][TRIMS], pull[TRIMS], rows[TRIMS][2 * TRIMS];
    for (int i = 0; i < TRIMS; i++) {
        self->covariance[i][i] += blocks * WANDER[i];
        pull[i] = agreement(&effects[i], error, trust);
        for (int j = 0; j <= i; j++)
            information[i][j] = information[j][i] = agreement(&effects[i], &effects[j], trust);
    }
    for (int i = 0; i < TRIMS; i++)
        for (int j = 0; j < TRIMS; j++) {
            rows[i][j] = i == j;
            for (int n = 0; n < TRIMS; n++) rows[i][j] += self->covariance[i][n] * information[n][j];
            rows[i][TRIMS + j] = self->covariance[i][j];
        }
    solve(rows);
    for (int i = 0; i < TRIMS; i++) {
        double move = 0;
        for (int j = 0; j < TRIMS; j++) {
            self->covariance[i][j] = (rows[i][TRIMS + j] + rows[j][TRIMS + i]) / 2;
            move += rows[i][TRIMS + j] * pull[j];
        }
        change[i] = (float)move;
    }
}
