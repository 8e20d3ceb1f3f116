/* The class Mix. */
#include "python/card.h"

static Mix *mix_of(PyObject *self) { return &((MixObject *)self)->mix; }

static PyObject *create(PyTypeObject *type, PyObject *Py_UNUSED(arguments), PyObject *Py_UNUSED(keywords)) {
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (!self || mix_start(mix_of(self))) return self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static void destroy(PyObject *self) {
    mix_free(mix_of(self));
    free_object(self);
}

static Clip *clip_from(PyObject *array) {
    Py_buffer view;
    if (!borrow_floats(array, &view)) return NULL;
    Clip *clip = clip_of(view.buf, (size_t)float_count(&view));
    PyBuffer_Release(&view);
    if (!clip) PyErr_NoMemory();
    return clip;
}

static PyObject *attach(PyObject *self, PyObject *arguments) {
    PyObject *array;
    Clip *ring;
    int rate;
    if (!PyArg_ParseTuple(arguments, "iO", &rate, &array) || !(ring = clip_from(array))) return NULL;
    mix_attach(mix_of(self), rate, ring);
    return Py_NewRef(Py_None);
}

static PyObject *play(PyObject *self, PyObject *arguments) {
    PyObject *array;
    Clip *speech;
    long reply;
    if (!PyArg_ParseTuple(arguments, "lO", &reply, &array) || !(speech = clip_from(array))) return NULL;
    mix_play(mix_of(self), reply, speech);
    return Py_NewRef(Py_None);
}

static PyObject *drop(PyObject *self, PyObject *argument) {
    long reply = PyLong_AsLong(argument);
    return PyErr_Occurred() ? NULL : PyBool_FromLong(mix_drop(mix_of(self), reply));
}

static PyObject *position(PyObject *self, PyObject *argument) {
    long reply;
    double time = PyFloat_AsDouble(argument);
    if (PyErr_Occurred()) return NULL;
    double seconds = mix_position(mix_of(self), time, &reply);
    return Py_BuildValue("ld", reply, seconds);
}

static PyObject *chime(PyObject *self, PyObject *array) {
    Clip *clip = clip_from(array);
    if (!clip) return NULL;
    mix_chime(mix_of(self), clip);
    return Py_NewRef(Py_None);
}

static PyObject *ring(PyObject *self, PyObject *argument) {
    int on = PyObject_IsTrue(argument);
    if (on < 0) return NULL;
    mix_ring(mix_of(self), on);
    return Py_NewRef(Py_None);
}

static PyObject *set_gain(PyObject *self, PyObject *argument) {
    double factor = PyFloat_AsDouble(argument);
    if (PyErr_Occurred()) return NULL;
    mix_of(self)->target_gain = factor;
    return Py_NewRef(Py_None);
}

static PyObject *busy(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return PyBool_FromLong(mix_busy(mix_of(self)));
}

static PyObject *next_heard_at(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    return PyFloat_FromDouble(mix_of(self)->next_heard_at);
}

static PyObject *render(PyObject *self, PyObject *arguments) {
    PyObject *array;
    Py_ssize_t frames;
    double heard_at;
    float *out;
    int stereo = false;
    if (!PyArg_ParseTuple(arguments, "nd|p", &frames, &heard_at, &stereo) ||
        !(array = empty_array(stereo ? 2 * frames : frames, &out)))
        return NULL;
    mix_render(mix_of(self), out, stereo ? out + frames : NULL, (size_t)frames, heard_at);
    return array;
}

static Music *lock_music(PyObject *self) {
    pthread_mutex_lock(&mix_of(self)->lock);
    return &mix_of(self)->music;
}

static void unlock_music(PyObject *self) { pthread_mutex_unlock(&mix_of(self)->lock); }

static PyObject *add_music(PyObject *self, PyObject *arguments) {
    PyObject *array;
    Py_ssize_t cushion;
    Py_buffer view;
    if (!PyArg_ParseTuple(arguments, "On", &array, &cushion) || !borrow_floats(array, &view)) return NULL;
    Music *music = lock_music(self);
    music->cushion = (size_t)cushion;
    size_t taken = music_add(music, view.buf, (size_t)float_count(&view) / 2);
    unlock_music(self);
    PyBuffer_Release(&view);
    return PyLong_FromSize_t(taken);
}

static PyObject *end_music(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    Music *music = lock_music(self);
    music->ends_at = music->added;
    unlock_music(self);
    return Py_NewRef(Py_None);
}

static PyObject *clear_music(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    Music *music = lock_music(self);
    music_clear(music, mix_of(self)->rate);
    unlock_music(self);
    return Py_NewRef(Py_None);
}

static PyObject *set_music_level(PyObject *self, PyObject *arguments) {
    double gain, width;
    int held;
    if (!PyArg_ParseTuple(arguments, "ddp", &gain, &width, &held)) return NULL;
    lock_music(self)->wanted = (MusicLevel){gain, width, held};
    unlock_music(self);
    return Py_NewRef(Py_None);
}

static PyObject *music_state(PyObject *self, PyObject *Py_UNUSED(arguments)) {
    Music music = *lock_music(self);
    int rate = (int)mix_of(self)->rate;
    unlock_music(self);
    return Py_BuildValue("inn", rate, (Py_ssize_t)music_queued(&music), (Py_ssize_t)music.gaps);
}

static PyMethodDef methods[] = {
    {"attach", attach, METH_VARARGS, NULL},
    {"play", play, METH_VARARGS, NULL},
    {"drop", drop, METH_O, NULL},
    {"position", position, METH_O, NULL},
    {"chime", chime, METH_O, NULL},
    {"ring", ring, METH_O, NULL},
    {"set_gain", set_gain, METH_O, NULL},
    {"busy", busy, METH_NOARGS, NULL},
    {"next_heard_at", next_heard_at, METH_NOARGS, NULL},
    {"render", render, METH_VARARGS, NULL},
    {"add_music", add_music, METH_VARARGS, NULL},
    {"end_music", end_music, METH_NOARGS, NULL},
    {"clear_music", clear_music, METH_NOARGS, NULL},
    {"set_music_level", set_music_level, METH_VARARGS, NULL},
    {"music_state", music_state, METH_NOARGS, NULL},
    {0},
};
static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}};

Class mix_class = CLASS("Mix", MixObject, slots);
