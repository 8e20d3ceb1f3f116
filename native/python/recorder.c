/* The class Recorder. */
#include "python/card.h"

#include "card/recorder.h"

typedef struct {
    PyObject_HEAD
    PyObject *clock;
    Recorder recorder;
} Object;

static Recorder *recorder_of(PyObject *self) { return &((Object *)self)->recorder; }

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *self, *clock;
    int rate, channels, period;
    if (!PyArg_ParseTuple(arguments, "O!iii", clock_class.type, &clock, &rate, &channels, &period) ||
        !check_format(rate, channels, period) || !(self = PyType_GenericAlloc(type, 0)))
        return NULL;
    ((Object *)self)->clock = Py_NewRef(clock);
    if (recorder_start(recorder_of(self), &((ClockObject *)clock)->clock, rate, channels, period))
        return self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static void destroy(PyObject *self) {
    recorder_free(recorder_of(self));
    Py_DECREF(((Object *)self)->clock);
    free_object(self);
}

static PyObject *callback(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return Py_BuildValue("NN", PyLong_FromVoidPtr(recorder_callback), PyLong_FromVoidPtr(recorder_of(self)));
}

static PyObject *add(PyObject *self, PyObject *arguments) {
    PyObject *array;
    Py_buffer view;
    double now, age;
    int overflowed;
    if (!PyArg_ParseTuple(arguments, "Oddp", &array, &now, &age, &overflowed) || !borrow_floats(array, &view))
        return NULL;
    bool fits = (size_t)float_count(&view) == recorder_of(self)->periods.size;
    if (fits) recorder_add(recorder_of(self), view.buf, now, age, overflowed);
    PyBuffer_Release(&view);
    return fits ? Py_NewRef(Py_None) : PyErr_Format(PyExc_ValueError, "expected one period");
}

static PyObject *take(PyObject *self, PyObject *timeout) {
    double deadline = monotonic_now() + PyFloat_AsDouble(timeout);
    if (PyErr_Occurred()) return NULL;
    for (bool over = false; !over;) {
        Py_BEGIN_ALLOW_THREADS
        over = recorder_wait(recorder_of(self), deadline);
        Py_END_ALLOW_THREADS
        if (!over && PyErr_CheckSignals() < 0) return NULL;
    }
    return take_run(&recorder_of(self)->periods);
}

static PyObject *set_batch(PyObject *self, PyObject *argument) {
    long periods = PyLong_AsLong(argument);
    if (PyErr_Occurred()) return NULL;
    if (periods < 1 || periods > MAX_BACKLOG)
        return PyErr_Format(PyExc_ValueError, "no batch can be %ld", periods);
    recorder_of(self)->batch = (int)periods;
    return Py_NewRef(Py_None);
}

static PyObject *overruns(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return PyLong_FromLong(recorder_of(self)->overruns);
}

static PyMethodDef methods[] = {
    {"callback", callback, METH_NOARGS, NULL},
    {"add", add, METH_VARARGS, NULL},
    {"take", take, METH_O, NULL},
    {"set_batch", set_batch, METH_O, NULL},
    {"overruns", overruns, METH_NOARGS, NULL},
    {0},
};
static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}};

Class recorder_class = CLASS("Recorder", Object, slots);
