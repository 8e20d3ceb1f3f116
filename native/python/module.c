/* The module `heedful.audio._native`. Its stub, `_native.pyi`, describes it. */
#include "python/binding.h"

#include "card/reference.h"
#include "dsp/between.h"
#include "echo/excitation.h"
#include "echo/features.h"

#define NAMED(constant) \
    { #constant, constant }

static const struct {
    const char *name;
    long value;
} constants[] = {
    NAMED(REACH),   NAMED(PARTS),    NAMED(PAST),    NAMED(BANDS),
    NAMED(OVERLAP), NAMED(FEATURES), NAMED(RESIDUE), NAMED(PLAYED),
};

static Class *const classes[] = {&kalman_class,    &tracker_class,  &suppressor_class, &clock_class,
                                 &mix_class,       &recorder_class, &player_class,     &converter_class,
                                 &reference_class, &stir_class};

/* Takes over the reference to `value`, which may be a failure's NULL. */
static bool add(PyObject *module, const char *name, PyObject *value) {
    bool added = PyModule_AddObjectRef(module, name, value) == 0;
    Py_XDECREF(value);
    return added;
}

static int fill(PyObject *module) {
    spectrum_prepare();
    bool well = arrays_prepare() &&
                add(module, "PLAYING_ENERGY", PyFloat_FromDouble((double)PLAYING_ENERGY)) &&
                add(module, "LEAD_S", PyFloat_FromDouble(LEAD_S));
    for (size_t i = 0; well && i < sizeof constants / sizeof *constants; i++)
        well = add(module, constants[i].name, PyLong_FromLong(constants[i].value));
    for (size_t i = 0; well && i < sizeof classes / sizeof *classes; i++) {
        classes[i]->type = PyType_FromSpec(&classes[i]->spec);
        well = PyModule_AddObjectRef(module, strrchr(classes[i]->spec.name, '.') + 1, classes[i]->type) == 0;
    }
    return well ? 0 : -1;
}

static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_native", .m_methods = sample_functions,
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__native(void) { return PyModuleDef_Init(&definition); }
