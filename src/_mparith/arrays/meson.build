here = '_mparith/arrays'
py.install_sources('__init__.py', 'parts.py', 'promotion.py', 'rounding.py', subdir: here)
py.extension_module('scalar_words', 'scalar_words.pyx', subdir: here, kwargs: thin_glue)
py.extension_module('words', 'words.pyx', subdir: here, kwargs: thin_glue)
py.extension_module('products', 'products.pyx', subdir: here, kwargs: glue)
# An item is a few limbs, so a loop over them must unroll, and must not become a call.
py.extension_module(
  '__init__', 'wide/__init__.pyx', subdir: here / 'wide', kwargs: glue,
  c_args: [explicit_vectors_only,
           cc.get_supported_arguments('-fpeel-loops', '-fno-tree-loop-distribute-patterns')],
)
