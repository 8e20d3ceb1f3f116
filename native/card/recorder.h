/* The capture stream's callback. It copies and keeps time; the work is done by whoever reads the card. */
#pragma once

#include <portaudio.h>
#include <semaphore.h>

#include "card/clock.h"
#include "card/periods.h"

enum { MAX_BACKLOG = 125 }; /* periods: 2 s */

typedef struct {
    Periods periods;
    _Atomic int overruns;
    _Atomic int batch; /* the reader is woken when this many periods wait */

    sem_t ready;
    Clock *clock;
    Origin origin;
    double timely_origin;           /* the clock's origin, followed only as fast as clocks drift */
    double late_origin, late_since; /* where it has settled, if that is later */
    double rate, start;
    int64_t frames; /* since `start` */
    int period;
    bool gap, missing;
} Recorder;

/* False if memory ran out. Free it either way. */
bool recorder_start(Recorder *self, Clock *clock, int rate, int channels, int period);
void recorder_free(Recorder *self);
/* One period, whose first frame was captured `age` before `now`. */
void recorder_add(Recorder *self, const float *samples, double now, double age, bool overflowed);
PaStreamCallback recorder_callback;
/* For a batch, or until a time on the monotonic clock. False if a signal came first. */
bool recorder_wait(Recorder *self, double deadline);
