"""Sources whose words come from elsewhere: the system, a list, or NumPy."""


# `source` itself if it is one of ours, or a wrapper if it is a NumPy bit generator.
cdef Source as_source(object source)
