/* The class CaptureClock, and what the card's classes share. */
#include "python/card.h"

PyObject *take_run(Periods *periods) {
    Stamp stamp;
    float *samples;
    size_t count = periods_run(periods, &stamp);
    if (!count) return Py_NewRef(Py_None);
    PyObject *array = empty_array((Py_ssize_t)(count * periods->size), &samples);
    if (!array) return NULL;
    periods_take(periods, count, samples);
    return Py_BuildValue("dLNN", stamp.time, (long long)stamp.frame, PyBool_FromLong(stamp.apart), array);
}

int to_position(PyObject *number, void *position) {
    long long frame = PyLong_AsLongLong(number);
    if (frame < 0 && !PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, "frames count from 0");
    *(int64_t *)position = frame;
    return frame >= 0;
}

bool check_format(int rate, int channels, int period) {
    if (rate > 0 && channels > 0 && period > 0) return true;
    PyErr_SetString(PyExc_ValueError, "a stream's rate, channels and period must be positive");
    return false;
}

static Clock *clock_of(PyObject *self) { return &((ClockObject *)self)->clock; }

static PyObject *create(PyTypeObject *type, PyObject *Py_UNUSED(arguments), PyObject *Py_UNUSED(keywords)) {
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self) clock_of(self)->origin = monotonic_now();
    return self;
}

static PyObject *now(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return PyFloat_FromDouble(monotonic_now() - clock_of(self)->origin);
}

static PyObject *origin(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return PyFloat_FromDouble(clock_of(self)->origin);
}

static PyMethodDef methods[] = {
    {"now", now, METH_NOARGS, NULL},
    {"origin", origin, METH_NOARGS, NULL},
    {0},
};
static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_methods, methods}, {0}};

Class clock_class = CLASS("CaptureClock", ClockObject, slots);
