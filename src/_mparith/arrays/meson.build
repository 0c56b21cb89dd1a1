here = '_mparith/arrays'
py.install_sources('__init__.py', 'parts.py', subdir: here)
py.extension_module('scalar_words', 'scalar_words.pyx', subdir: here, kwargs: thin_glue)
py.extension_module('words', 'words.pyx', subdir: here, kwargs: thin_glue)
