here = '_mparith/ntheory'
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: thin_glue)
# Modules that load on first use.
foreach name : ['equations', 'fractions', 'sieves']
  py.extension_module(name, name + '.pyx', subdir: here, kwargs: thin_glue)
endforeach
