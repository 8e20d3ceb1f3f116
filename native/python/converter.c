/* The class Polyphase. */
#include "python/card.h"

static Converter *converter_of(PyObject *self) { return &((ConverterObject *)self)->converter; }

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *array, *self = NULL;
    Py_buffer taps;
    int up, down;
    if (!PyArg_ParseTuple(arguments, "Oii", &array, &up, &down) || !borrow_floats(array, &taps)) return NULL;
    int half = up > 0 ? (int)(float_count(&taps) / up / 2) : 0;
    if (half < 1 || down < 1) {
        PyErr_SetString(PyExc_ValueError, "each phase needs taps, and the ratio must be positive");
    } else if ((self = PyType_GenericAlloc(type, 0)) &&
               !converter_start(converter_of(self), taps.buf, up, down, half)) {
        Py_CLEAR(self);
        PyErr_NoMemory();
    }
    PyBuffer_Release(&taps);
    return self;
}

static void destroy(PyObject *self) {
    converter_free(converter_of(self));
    free_object(self);
}

static PyObject *restart(PyObject *self, PyObject *argument) {
    int64_t frame;
    if (!to_position(argument, &frame)) return NULL;
    converter_restart(converter_of(self), frame);
    return PyLong_FromLongLong(converter_of(self)->next);
}

static PyObject *convert(PyObject *self, PyObject *arguments) {
    Converter *converter = converter_of(self);
    PyObject *array;
    Py_buffer view;
    int channels;
    float *out;
    if (!PyArg_ParseTuple(arguments, "Oi", &array, &channels)) return NULL;
    if (channels < 1) return PyErr_Format(PyExc_ValueError, "there must be a channel");
    if (!borrow_floats(array, &view)) return NULL;
    bool added = converter_add(converter, view.buf, float_count(&view) / channels, channels);
    PyBuffer_Release(&view);
    int64_t count = converter_ready(converter);
    PyObject *result = added ? empty_array(count * channels, &out) : PyErr_NoMemory();
    if (result) converter_take(converter, count, out);
    return result;
}

static PyMethodDef methods[] = {
    {"restart", restart, METH_O, NULL},
    {"convert", convert, METH_VARARGS, NULL},
    {0},
};
static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}};

Class converter_class = CLASS("Polyphase", ConverterObject, slots);
