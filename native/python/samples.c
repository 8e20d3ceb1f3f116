/* The module's plain functions. */
#include "python/binding.h"

#include "dsp/between.h"
#include "dsp/block.h"

static PyObject *energy_of(PyObject *Py_UNUSED(module), PyObject *samples) {
    Py_buffer view;
    if (!borrow_floats(samples, &view)) return NULL;
    double total = (double)energy(view.buf, (size_t)float_count(&view));
    PyBuffer_Release(&view);
    return PyFloat_FromDouble(total);
}

static PyObject *varying_energy_of(PyObject *Py_UNUSED(module), PyObject *samples) {
    Py_buffer view;
    if (!borrow_floats(samples, &view)) return NULL;
    size_t count = (size_t)float_count(&view);
    double total = (double)energy(view.buf, count), offset = (double)sum(view.buf, count);
    PyBuffer_Release(&view);
    return PyFloat_FromDouble(count ? fmax(0, total - offset * offset / (double)count) : 0);
}

static PyObject *samples_between(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *audio, *result = NULL;
    Py_buffer view;
    Py_ssize_t count;
    double position;
    float *out;
    if (!PyArg_ParseTuple(arguments, "Odn", &audio, &position, &count) || !borrow_floats(audio, &view))
        return NULL;
    double whole = floor(position), fraction = position - whole;
    double first = fraction ? whole + 1 - REACH : whole, end = whole + (double)count + (fraction ? REACH : 0);
    if (!(count >= 0 && first >= 0 && end <= (double)float_count(&view)))
        PyErr_SetString(PyExc_ValueError, "the samples to read lie outside the audio");
    else if ((result = empty_array(count, &out)))
        read_between((const float *)view.buf + (size_t)whole, fraction, (size_t)count, out);
    PyBuffer_Release(&view);
    return result;
}

static PyObject *pcm16_bytes(PyObject *Py_UNUSED(module), PyObject *samples) {
    Py_buffer view;
    if (!borrow_floats(samples, &view)) return NULL;
    Py_ssize_t count = float_count(&view);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, count * (Py_ssize_t)sizeof(int16_t));
    int16_t *out = bytes ? (int16_t *)PyBytes_AsString(bytes) : NULL;
    for (Py_ssize_t i = 0; out && i < count; i++) out[i] = to_pcm16(((const float *)view.buf)[i]);
    PyBuffer_Release(&view);
    return bytes;
}

PyMethodDef sample_functions[] = {
    {"energy", energy_of, METH_O, NULL},
    {"varying_energy", varying_energy_of, METH_O, NULL},
    {"read_between", samples_between, METH_VARARGS, NULL},
    {"pcm16_bytes", pcm16_bytes, METH_O, NULL},
    {0},
};
