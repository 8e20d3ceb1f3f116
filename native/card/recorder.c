#include "card/recorder.h"

#include <errno.h>
#include <math.h>
#include <time.h>

#include "dsp/block.h"

static const double LATE_S = 0.25; /* a sound server's timestamps wander by half of this */
static const double MAX_DRIFT = 0.002;
static const double STEADY_S = 0.05, STEADY_FOR_S = 1;

bool recorder_start(Recorder *self, Clock *clock, int rate, int channels, int period) {
    sem_init(&self->ready, 0, 0);
    self->clock = clock;
    self->rate = rate;
    self->period = period;
    self->batch = 1;
    return periods_start(&self->periods, MAX_BACKLOG, (size_t)channels * (size_t)period);
}

void recorder_free(Recorder *self) {
    sem_destroy(&self->ready);
    periods_free(&self->periods);
}

static double next_start(const Recorder *self) { return self->start + (double)self->frames / self->rate; }

/* Nobody counts the lost frames, so the clock steps over a gap by the time it took. */
static void resume(Recorder *self, double began) {
    double resumed = began - (self->frames ? self->timely_origin : self->clock->origin);
    if (self->frames) {
        self->overruns++;
        resumed = fmax(resumed, next_start(self));
    }
    self->start = ceil(resumed / BLOCK_S) * BLOCK_S;
    self->frames = 0;
    self->gap = true;
    origin_forget(&self->origin);
}

/* A sound server keeps what we are too busy to take, and once it is full drops the rest without a word.
   What it kept comes in a rush and makes up the time. Frames that stay late at their usual pace were lost. */
static bool lost_unreported(Recorder *self, double now) {
    double origin = self->clock->origin;
    self->timely_origin = fmin(origin, self->timely_origin + MAX_DRIFT * self->period / self->rate);
    if (origin - self->timely_origin < LATE_S || fabs(origin - self->late_origin) > STEADY_S) {
        self->late_origin = origin;
        self->late_since = now;
    }
    return now - self->late_since > STEADY_FOR_S;
}

void recorder_add(Recorder *self, const float *samples, double now, double age, bool overflowed) {
    double began = now - fmax(age, self->period / self->rate);
    bool resumes = !self->frames || overflowed || self->missing;
    if (resumes) resume(self, began);
    Stamp stamp = {next_start(self), self->frames, self->gap};
    self->frames += self->period;
    self->clock->origin = origin_update(&self->origin, now, began - stamp.time);
    if (resumes) self->timely_origin = self->clock->origin;
    self->missing = lost_unreported(self, now);
    bool lost = !periods_put(&self->periods, stamp, samples);
    self->overruns += lost && !self->gap;
    self->gap = lost;
    if (!lost && (int)periods_waiting(&self->periods) >= self->batch) sem_post(&self->ready);
}

int recorder_callback(const void *input, void *output, unsigned long frames,
                      const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags, void *context) {
    Recorder *self = context;
    (void)output;
    if (frames != (unsigned long)self->period) return paAbort;
    recorder_add(self, input, monotonic_now(), times->currentTime - times->inputBufferAdcTime,
                 flags & paInputOverflow);
    return paContinue;
}

bool recorder_wait(Recorder *self, double deadline) {
    struct timespec until = {(time_t)deadline, (long)(fmod(deadline, 1) * 1e9)};
    while (sem_trywait(&self->ready) == 0) continue; /* calls for periods that have been taken since */
    while ((int)periods_waiting(&self->periods) < self->batch)
        if (sem_clockwait(&self->ready, CLOCK_MONOTONIC, &until) != 0) return errno != EINTR;
    return true;
}
