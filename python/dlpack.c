/* particles_dem._dlpack: DLPack's capsules, which Python alone can neither make nor open. */
#include <Python.h>

#include <stdbool.h>
#include <stdint.h>

#define CAPSULE_NAME "dltensor" /* a consumer renames the capsule, and must then call `release` itself */

/* The layout of DLPack's DLManagedTensor. */
typedef struct tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t dimensions;
    uint8_t type_code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* the second counts in elements, and may be NULL for rows with no gaps */
    uint64_t byte_offset;
    void *owner;
    void (*release)(struct tensor *self);
} tensor;

typedef struct shared_tensor {
    tensor tensor;
    int64_t shape[2], strides[2];
} shared_tensor;

/* It may come on any thread, and after Python has ended. */
static void release(tensor *self) {
    if (Py_IsInitialized()) {
        const PyGILState_STATE before = PyGILState_Ensure();
        Py_DecRef(self->owner);
        PyGILState_Release(before);
    }
    free(self);
}

static void release_if_unused(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, CAPSULE_NAME))
        release(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

static PyObject *pack(PyObject *module, PyObject *arguments) {
    (void)module;
    tensor made = {.lanes = 1, .release = release};
    PyObject *address = NULL;
    long long rows = 0;
    long long width = 0;
    if (!PyArg_ParseTuple(arguments, "OO!(ii)(bb)LL", &made.owner, &PyLong_Type, &address, &made.device_type,
                          &made.device_id, &made.type_code, &made.bits, &rows, &width))
        return NULL;
    shared_tensor *shared = malloc(sizeof *shared);
    if (shared == NULL)
        return PyErr_NoMemory();
    made.data = PyLong_AsVoidPtr(address);
    made.dimensions = width > 1 ? 2 : 1;
    made.shape = shared->shape;
    made.strides = shared->strides;
    *shared = (shared_tensor){made, {rows, width}, {width, 1}};
    Py_IncRef(made.owner);
    PyObject *capsule = PyCapsule_New(shared, CAPSULE_NAME, release_if_unused);
    if (capsule == NULL)
        release(&shared->tensor);
    return capsule;
}

static bool has_gaps(const tensor *given) {
    int64_t stride = 1;
    for (int k = given->dimensions - 1; given->strides != NULL && k >= 0; k--) {
        if (given->shape[k] > 1 && given->strides[k] != stride)
            return true;
        stride *= given->shape[k];
    }
    return false;
}

static PyObject *describe(PyObject *module, PyObject *capsule) {
    (void)module;
    const tensor *given = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    PyObject *shape = given != NULL ? PyTuple_New(given->dimensions) : NULL;
    if (shape == NULL)
        return NULL;
    for (int k = 0; k < given->dimensions; k++)
        PyTuple_SetItem(shape, k, PyLong_FromLongLong(given->shape[k]));
    return Py_BuildValue("N(ii)NN", PyLong_FromVoidPtr((char *)given->data + given->byte_offset),
                         given->type_code, given->bits * given->lanes, shape,
                         PyBool_FromLong(has_gaps(given)));
}

static PyMethodDef functions[] = {
    {"pack", pack, METH_VARARGS, NULL}, {"describe", describe, METH_O, NULL}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "particles_dem._dlpack",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__dlpack(void) {
    return PyModule_Create(&definition);
}
