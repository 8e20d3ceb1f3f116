/* The class Player. */
#include "python/card.h"

#include "card/player.h"

typedef struct {
    PyObject_HEAD
    PyObject *clock, *mix;
    Player player;
} Object;

static Player *player_of(PyObject *self) { return &((Object *)self)->player; }

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *self, *clock, *mix;
    int rate, channels, period, hiss, stereo;
    if (!PyArg_ParseTuple(arguments, "O!O!iiipp", clock_class.type, &clock, mix_class.type, &mix, &rate,
                          &channels, &period, &hiss, &stereo) ||
        !check_format(rate, channels, period) || !(self = PyType_GenericAlloc(type, 0)))
        return NULL;
    ((Object *)self)->clock = Py_NewRef(clock);
    ((Object *)self)->mix = Py_NewRef(mix);
    if (player_start(player_of(self), &((ClockObject *)clock)->clock, &((MixObject *)mix)->mix, rate,
                     channels, period, hiss, stereo))
        return self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static void destroy(PyObject *self) {
    player_free(player_of(self));
    Py_DECREF(((Object *)self)->clock);
    Py_DECREF(((Object *)self)->mix);
    free_object(self);
}

static PyObject *callback(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return Py_BuildValue("NN", PyLong_FromVoidPtr(player_callback), PyLong_FromVoidPtr(player_of(self)));
}

static PyObject *restart(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    player_restart(player_of(self));
    return Py_NewRef(Py_None);
}

static PyObject *take(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return take_run(&player_of(self)->played);
}

static PyObject *queued_until(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return PyFloat_FromDouble(player_of(self)->queued_until);
}

static PyObject *underruns(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return PyLong_FromLong(player_of(self)->underruns);
}

static PyMethodDef methods[] = {
    {"callback", callback, METH_NOARGS, NULL},   {"restart", restart, METH_NOARGS, NULL},
    {"take", take, METH_NOARGS, NULL},           {"queued_until", queued_until, METH_NOARGS, NULL},
    {"underruns", underruns, METH_NOARGS, NULL}, {0},
};
static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}};

Class player_class = CLASS("Player", Object, slots);
