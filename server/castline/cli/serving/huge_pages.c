/* The compiled twin of huge_pages.py, which says why the server wants huge pages.
 *
 * Python takes the memory for its small objects in arenas of half a huge page. So this allocator maps a whole huge page
 * for every second arena. Python's own allocator frees an arena, because it only has to unmap it.
 */

#include <Python.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, ARENA = HUGE_PAGE / 2 };

static PyObjectArenaAllocator usual;
static char *spare_arena;

static void *allocate(void *context, size_t size) {
    if (size != ARENA) return usual.alloc(context, size);
    char *arena = spare_arena;
    if (arena) {
        spare_arena = NULL;
        return arena;
    }
    /* A huge page must begin at a multiple of its size, so twice as much is mapped and the ends are given back. */
    char *mapped = mmap(NULL, 2 * HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    size_t head = -(uintptr_t)mapped % HUGE_PAGE;
    arena = mapped + head;
    if (head) munmap(mapped, head);
    munmap(arena + HUGE_PAGE, HUGE_PAGE - head);
    madvise(arena, HUGE_PAGE, MADV_HUGEPAGE);
    spare_arena = arena + ARENA;
    return arena;
}

static PyObject *use_huge_pages(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    if (!usual.alloc) {
        PyObject_GetArenaAllocator(&usual);
        PyObject_SetArenaAllocator(&(PyObjectArenaAllocator){usual.ctx, allocate, usual.free});
    }
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {{"use_huge_pages", use_huge_pages, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "huge_pages", .m_methods = functions};

PyMODINIT_FUNC PyInit_huge_pages(void) { return PyModule_Create(&definition); }
