/* numpy's arrays through the buffer protocol, so that building needs no numpy and ties to no version of it.
 */
#include "python/binding.h"

static PyObject *empty, *contiguous, *float32;

bool arrays_prepare(void) {
    PyObject *numpy = PyImport_ImportModule("numpy");
    bool found = numpy && (empty = PyObject_GetAttrString(numpy, "empty")) &&
                 (contiguous = PyObject_GetAttrString(numpy, "ascontiguousarray")) &&
                 (float32 = PyObject_CallMethod(numpy, "dtype", "s", "float32"));
    Py_XDECREF(numpy);
    return found;
}

bool borrow_floats(PyObject *array, Py_buffer *view) {
    if (PyObject_GetBuffer(array, view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) == 0) {
        if (view->format && strcmp(view->format, "f") == 0) return true;
        PyBuffer_Release(view);
    }
    PyErr_Clear();
    PyObject *converted = PyObject_CallFunctionObjArgs(contiguous, array, float32, NULL);
    bool borrowed = converted && PyObject_GetBuffer(converted, view, PyBUF_SIMPLE) == 0;
    Py_XDECREF(converted);
    return borrowed;
}

bool copy_floats(PyObject *array, float *into, Py_ssize_t count) {
    Py_buffer view;
    if (!borrow_floats(array, &view)) return false;
    bool fits = float_count(&view) == count;
    if (fits)
        memcpy(into, view.buf, (size_t)view.len);
    else
        PyErr_Format(PyExc_ValueError, "expected %zd numbers, not %zd", count, float_count(&view));
    PyBuffer_Release(&view);
    return fits;
}

PyObject *empty_array(Py_ssize_t count, float **floats) {
    Py_buffer view;
    PyObject *array = PyObject_CallFunction(empty, "nO", count, float32);
    if (!array || PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) < 0) {
        Py_XDECREF(array);
        return NULL;
    }
    *floats = view.buf; /* nobody else has the array yet, so its memory stays put */
    PyBuffer_Release(&view);
    return array;
}

PyObject *array_of(const float *floats, Py_ssize_t count) {
    float *into;
    PyObject *array = empty_array(count, &into);
    if (array) memcpy(into, floats, (size_t)count * sizeof *floats);
    return array;
}
