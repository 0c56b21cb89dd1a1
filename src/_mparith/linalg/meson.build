py.extension_module('__init__', '__init__.pyx', subdir: '_mparith/linalg', kwargs: thin_glue)
