# Turn an extension type without fields into a kind: Integer itself, which must come first, or a
# sibling that derives from it. It gets the layout, constructor and operators, and its public name.
cdef int make_kind(type cls, const char *name) except -1
