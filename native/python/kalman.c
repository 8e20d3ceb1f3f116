/* The class KalmanFilter. */
#include "python/binding.h"

#include <structmember.h>

#include "echo/kalman.h"

typedef struct {
    PyObject_HEAD
    Kalman filter;
} Object;

static Kalman *filter_of(PyObject *self) { return &((Object *)self)->filter; }

static PyObject *create(PyTypeObject *type, PyObject *Py_UNUSED(arguments), PyObject *Py_UNUSED(keywords)) {
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self) kalman_start(filter_of(self));
    return self;
}

#define DEFINE_COMMAND(name)                                                \
    static PyObject *name(PyObject *self, PyObject *Py_UNUSED(arguments)) { \
        kalman_##name(filter_of(self));                                     \
        return Py_NewRef(Py_None);                                          \
    }

DEFINE_COMMAND(restart)
DEFINE_COMMAND(loosen)
DEFINE_COMMAND(remember)
DEFINE_COMMAND(recall)

static PyObject *apply_up_to(long limit, void (*command)(Kalman *, int), PyObject *self, PyObject *argument) {
    long number = PyLong_AsLong(argument);
    if (PyErr_Occurred()) return NULL;
    if (number < 0 || number > limit)
        return PyErr_Format(PyExc_ValueError, "%ld is not from 0 to %ld", number, limit);
    command(filter_of(self), (int)number);
    return Py_NewRef(Py_None);
}

static PyObject *advance(PyObject *self, PyObject *samples) {
    return apply_up_to(PARTS * BLOCK, kalman_advance, self, samples);
}

static PyObject *rehearse(PyObject *self, PyObject *blocks_ago) {
    return apply_up_to(REHEARSED - 1, kalman_rehearse, self, blocks_ago);
}

static PyObject *rewrite(PyObject *self, PyObject *array) {
    float past[PAST];
    if (!copy_floats(array, past, PAST)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    excitation_rewrite(&filter_of(self)->excitation, past);
    Py_END_ALLOW_THREADS
    return Py_NewRef(Py_None);
}

static PyObject *foresee(PyObject *self, PyObject *played) {
    float reference[BLOCK], echo[BLOCK];
    if (!copy_floats(played, reference, BLOCK)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    kalman_play(filter_of(self), reference);
    kalman_foresee(filter_of(self), echo);
    Py_END_ALLOW_THREADS
    return array_of(echo, BLOCK);
}

static PyObject *estimate(PyObject *self, PyObject *arguments) {
    PyObject *heard, *played;
    int one_clock;
    float microphone[BLOCK], reference[BLOCK], echo[BLOCK], residue[BLOCK];
    if (!PyArg_ParseTuple(arguments, "OOp", &heard, &played, &one_clock) ||
        !copy_floats(heard, microphone, BLOCK) ||
        (played != Py_None && !copy_floats(played, reference, BLOCK)))
        return NULL;
    Py_BEGIN_ALLOW_THREADS
    if (played != Py_None) kalman_play(filter_of(self), reference);
    kalman_hear(filter_of(self), microphone, one_clock, echo);
    Py_END_ALLOW_THREADS
    for (int i = 0; i < BLOCK; i++) residue[i] = microphone[i] - echo[i];
    return Py_BuildValue("NNN", array_of(residue, BLOCK), array_of(echo, BLOCK),
                         array_of(filter_of(self)->doubt, BINS));
}

static PyObject *profile(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return array_of(filter_of(self)->profile, PARTS);
}

static PyMethodDef methods[] = {
    {"restart", restart, METH_NOARGS, NULL},   {"loosen", loosen, METH_NOARGS, NULL},
    {"remember", remember, METH_NOARGS, NULL}, {"recall", recall, METH_NOARGS, NULL},
    {"advance", advance, METH_O, NULL},        {"rehearse", rehearse, METH_O, NULL},
    {"rewrite", rewrite, METH_O, NULL},        {"estimate", estimate, METH_VARARGS, NULL},
    {"profile", profile, METH_NOARGS, NULL},   {"foresee", foresee, METH_O, NULL},
    {0},
};

static PyMemberDef members[] = {
    {"hold", T_INT, offsetof(Object, filter.hold), 0, NULL},
    {"age", T_INT, offsetof(Object, filter.age), READONLY, NULL},
    {"worth_rehearsing", T_INT, offsetof(Object, filter.worth_rehearsing), READONLY, NULL},
    {"drift", T_DOUBLE, offsetof(Object, filter.drift.rate), READONLY, NULL},
    {0},
};

static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_methods, methods}, {Py_tp_members, members}, {0}};

Class kalman_class = CLASS("KalmanFilter", Object, slots);
