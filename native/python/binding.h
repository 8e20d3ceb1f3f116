/* What the parts of `heedful.audio._native` share. Each sets a Python error when it fails. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <string.h>

#define COUNT(array) ((Py_ssize_t)(sizeof(array) / sizeof(float)))

bool arrays_prepare(void);
/* A view of anything that numpy can make float32 of, to be given to PyBuffer_Release. */
bool borrow_floats(PyObject *array, Py_buffer *view);
/* The array must hold exactly `count` numbers. */
bool copy_floats(PyObject *array, float *into, Py_ssize_t count);
/* A new float32 array, which the caller fills through `floats`. */
PyObject *empty_array(Py_ssize_t count, float **floats);
PyObject *array_of(const float *floats, Py_ssize_t count);

static inline Py_ssize_t float_count(const Py_buffer *view) { return view->len / (Py_ssize_t)sizeof(float); }

typedef struct {
    PyType_Spec spec;
    PyObject *type; /* once the module has been imported */
} Class;

#define CLASS(name, object, slots) \
    { {"heedful.audio._native." name, sizeof(object), 0, Py_TPFLAGS_DEFAULT, slots}, NULL }

static inline void free_object(PyObject *self) {
    PyObject *type = (PyObject *)Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

extern PyMethodDef sample_functions[];
extern Class kalman_class, tracker_class, suppressor_class, clock_class, mix_class, recorder_class,
    player_class, converter_class, reference_class, stir_class;
