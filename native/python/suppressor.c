/* The class Suppressor, and its first half for training: FeatureTracker. */
#include "python/binding.h"

#include "echo/suppressor.h"

typedef struct {
    PyObject_HEAD
    Suppressor suppressor;
} Object;

static Suppressor *suppressor_of(PyObject *self) { return &((Object *)self)->suppressor; }

/* A tracker is given no weights. */
static PyObject *create(PyTypeObject *type, PyObject *arguments, const char *format) {
    PyObject *self, *window, *synthesis, *shares, *weights = NULL;
    if (!PyArg_ParseTuple(arguments, format, &window, &synthesis, &shares, &weights) ||
        !(self = PyType_GenericAlloc(type, 0)))
        return NULL;
    Bands *bands = &suppressor_of(self)->tracker.bands;
    Weights *layers = &suppressor_of(self)->network.weights;
    if (!copy_floats(window, bands->window, COUNT(bands->window)) ||
        !copy_floats(synthesis, bands->synthesis, COUNT(bands->synthesis)) ||
        !copy_floats(shares, (float *)bands->shares, BANDS * BINS) ||
        (weights && !copy_floats(weights, (float *)layers, COUNT(*layers)))) {
        Py_DECREF(self);
        return NULL;
    }
    tracker_start(&suppressor_of(self)->tracker);
    return self;
}

static PyObject *create_tracker(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    return create(type, arguments, "(OOO)");
}

static PyObject *create_suppressor(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    return create(type, arguments, "(OOO)O");
}

static bool copy_cancelled(PyObject *fields, Cancelled *block) {
    PyObject *residue, *echo, *reference, *doubt;
    int unsure;
    if (!PyArg_ParseTuple(fields, "(OOOOp)", &residue, &echo, &reference, &doubt, &unsure)) return false;
    block->unsure = unsure;
    return copy_floats(residue, block->residue, BLOCK) && copy_floats(echo, block->echo, BLOCK) &&
           copy_floats(reference, block->reference, BLOCK) && copy_floats(doubt, block->doubt, BINS);
}

static PyObject *rest(PyObject *self, PyObject *heard) {
    float microphone[BLOCK], gated[BLOCK];
    if (!copy_floats(heard, microphone, BLOCK)) return NULL;
    suppressor_rest(suppressor_of(self), microphone, gated);
    return array_of(gated, BLOCK);
}

static PyObject *measure(PyObject *self, PyObject *arguments) {
    Cancelled block;
    Spectrum residue;
    float features[FEATURES];
    if (!copy_cancelled(arguments, &block)) return NULL;
    tracker_measure(&suppressor_of(self)->tracker, &block, features, &residue);
    return array_of(features, FEATURES);
}

static PyObject *clean(PyObject *self, PyObject *arguments) {
    Cancelled block;
    float linear[BLOCK], gated[BLOCK], near_voice;
    if (!copy_cancelled(arguments, &block)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    near_voice = suppressor_clean(suppressor_of(self), &block, linear, gated);
    Py_END_ALLOW_THREADS
    return Py_BuildValue("NNd", array_of(linear, BLOCK), array_of(gated, BLOCK), (double)near_voice);
}

static PyMethodDef tracker_methods[] = {
    {"rest", rest, METH_O, NULL}, {"measure", measure, METH_VARARGS, NULL}, {0}};
static PyType_Slot tracker_slots[] = {{Py_tp_new, create_tracker}, {Py_tp_methods, tracker_methods}, {0}};
Class tracker_class = CLASS("FeatureTracker", Object, tracker_slots);

static PyMethodDef methods[] = {{"rest", rest, METH_O, NULL}, {"clean", clean, METH_VARARGS, NULL}, {0}};
static PyType_Slot slots[] = {{Py_tp_new, create_suppressor}, {Py_tp_methods, methods}, {0}};
Class suppressor_class = CLASS("Suppressor", Object, slots);
