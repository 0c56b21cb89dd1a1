here = '_mparith/ntheory'
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: thin_glue)
