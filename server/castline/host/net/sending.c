/* The compiled twin of sending.py, which says what `send_each` does.
 *
 * The kernel's work on one socket pushes the interpreter out of the CPU's caches, so even a little Python between two
 * writes is costly. This loop runs none.
 */

#include <Python.h>
#include <sys/socket.h>

static PyObject *send_each(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *descriptors, *frames;
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyList_Type, &descriptors, &PyList_Type, &frames)) return NULL;
    PyObject *unfinished = PyList_New(0);
    for (Py_ssize_t index = 0; unfinished && index < PyList_GET_SIZE(frames); index++) {
        char *data;
        Py_ssize_t size;
        PyObject *number = PyList_GetItem(descriptors, index);
        int descriptor = number ? PyObject_AsFileDescriptor(number) : -1;
        if (descriptor < 0 || PyBytes_AsStringAndSize(PyList_GET_ITEM(frames, index), &data, &size) < 0) {
            Py_DECREF(unfinished);
            return NULL;
        }
        Py_ssize_t sent = send(descriptor, data, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < size) {
            PyObject *entry = Py_BuildValue("nn", index, Py_MAX(sent, 0));
            if (!entry || PyList_Append(unfinished, entry) < 0) Py_CLEAR(unfinished);
            Py_XDECREF(entry);
        }
    }
    return unfinished;
}

static PyMethodDef functions[] = {{"send_each", send_each, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "sending", .m_methods = functions};

PyMODINIT_FUNC PyInit_sending(void) { return PyModule_Create(&definition); }
