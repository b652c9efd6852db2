cdef extern from *:
    """
    #define arena_copy(into, at, source, start, size) memcpy((into) + (at), (source) + (start), size)
    #define arena_holds(text, at, piece, size) (!memcmp((text) + (at), piece, size))
    static inline Py_ssize_t arena_line_end(const char *text, Py_ssize_t start, Py_ssize_t end) {
        const char *found = memchr(text + start, 10, end - start);
        return found ? found - text : -1;
    }
    """
    void copy "arena_copy" (char *into, Py_ssize_t at, const char *source, Py_ssize_t start, Py_ssize_t size) noexcept
    bint holds "arena_holds" (const char *text, Py_ssize_t at, const char *piece, Py_ssize_t size) noexcept
    Py_ssize_t line_end "arena_line_end" (const char *text, Py_ssize_t start, Py_ssize_t end) noexcept
