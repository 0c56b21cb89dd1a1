here = '_mparith/integer'
py.install_sources('hooks.py', subdir: here)
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: module)
