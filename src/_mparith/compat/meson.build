here = '_mparith/compat'
py.install_sources(
  'contexts.py', 'conventions.py', 'extras.py', 'metadata.py', 'predicates.py',
  subdir: here,
)
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: thin_glue)
