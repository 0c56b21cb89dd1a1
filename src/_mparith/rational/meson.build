here = '_mparith/rational'
py.install_sources('formatting.py', subdir: here)
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: thin_glue)
