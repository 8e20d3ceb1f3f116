/* The class Stir. */
#include "python/binding.h"

#include "dsp/stir.h"

typedef struct {
    PyObject_HEAD
    Stir stir;
} Object;

static PyObject *create(PyTypeObject *type, PyObject *Py_UNUSED(arguments), PyObject *Py_UNUSED(keywords)) {
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self) stir_start(&((Object *)self)->stir);
    return self;
}

static PyObject *measure(PyObject *self, PyObject *heard) {
    float block[BLOCK];
    if (!copy_floats(heard, block, BLOCK)) return NULL;
    return PyFloat_FromDouble((double)stir_measure(&((Object *)self)->stir, block));
}

static PyMethodDef methods[] = {{"measure", measure, METH_O, NULL}, {0}};
static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_methods, methods}, {0}};

Class stir_class = CLASS("Stir", Object, slots);
