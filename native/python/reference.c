/* The class SoftwareReference. */
#include "python/card.h"

#include "card/reference.h"

typedef struct {
    PyObject_HEAD
    PyObject *converter;
    Reference reference;
} Object;

static Reference *reference_of(PyObject *self) { return &((Object *)self)->reference; }

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *self, *converter;
    int channels = 1;
    if (!PyArg_ParseTuple(arguments, "O!|i", converter_class.type, &converter, &channels)) return NULL;
    if (channels < 1 || channels > MAX_CHANNELS)
        return PyErr_Format(PyExc_ValueError, "a reference has 1 to %d channels", MAX_CHANNELS);
    if (!(self = PyType_GenericAlloc(type, 0))) return NULL;
    ((Object *)self)->converter = Py_NewRef(converter);
    reference_start(reference_of(self), &((ConverterObject *)converter)->converter, channels);
    return self;
}

static void destroy(PyObject *self) {
    Py_DECREF(((Object *)self)->converter);
    free_object(self);
}

static PyObject *resting(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return PyBool_FromLong(reference_resting(reference_of(self)));
}

static PyObject *add(PyObject *self, PyObject *arguments) {
    PyObject *array;
    Py_buffer view;
    int64_t frame;
    double heard_at;
    if (!PyArg_ParseTuple(arguments, "O&dO", to_position, &frame, &heard_at, &array) ||
        !borrow_floats(array, &view))
        return NULL;
    size_t count = (size_t)(float_count(&view) / reference_of(self)->channels);
    bool added = reference_add(reference_of(self), frame, heard_at, view.buf, count);
    PyBuffer_Release(&view);
    return added ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

static PyObject *cut(PyObject *self, PyObject *argument) {
    double time = PyFloat_AsDouble(argument);
    if (PyErr_Occurred()) return NULL;
    reference_cut(reference_of(self), time);
    return Py_NewRef(Py_None);
}

static PyObject *take(PyObject *self, PyObject *argument) {
    float block[BLOCK * MAX_CHANNELS];
    long long start = PyLong_AsLongLong(argument);
    if (PyErr_Occurred()) return NULL;
    bool moved = reference_take(reference_of(self), start, block);
    return Py_BuildValue("NN", array_of(block, BLOCK * reference_of(self)->channels), PyBool_FromLong(moved));
}

static PyMethodDef methods[] = {
    {"resting", resting, METH_NOARGS, NULL},
    {"add", add, METH_VARARGS, NULL},
    {"cut", cut, METH_O, NULL},
    {"take", take, METH_O, NULL},
    {0},
};
static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}};

Class reference_class = CLASS("SoftwareReference", Object, slots);
