/* The objects that a stream's callback is given. */
#pragma once

#include "python/binding.h"

#include "card/clock.h"
#include "card/mix.h"
#include "card/periods.h"

typedef struct {
    PyObject_HEAD
    Clock clock;
} ClockObject;

typedef struct {
    PyObject_HEAD
    Mix mix;
} MixObject;

/* The periods that join up, as (time, frame, apart, samples); None if none waits. */
PyObject *take_run(Periods *periods);
bool check_format(int rate, int channels, int period);
