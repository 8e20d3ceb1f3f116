/* The card's objects that others are built on, and what their classes share. */
#pragma once

#include "python/binding.h"

#include "card/clock.h"
#include "card/mix.h"
#include "card/periods.h"
#include "dsp/converter.h"

typedef struct {
    PyObject_HEAD
    Clock clock;
} ClockObject;

typedef struct {
    PyObject_HEAD
    Mix mix;
} MixObject;

typedef struct {
    PyObject_HEAD
    Converter converter;
} ConverterObject;

/* The periods that join up, as (time, frame, apart, samples); None if none waits. */
PyObject *take_run(Periods *periods);
/* For "O&": a frame's number, into an int64_t. */
int to_position(PyObject *number, void *position);
bool check_format(int rate, int channels, int period);
