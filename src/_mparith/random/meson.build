here = '_mparith/random'
py.install_sources(
  'conversions.py', 'numpy_view.py', 'reorders.py', 'seeds.py', 'views.py',
  subdir: here,
)
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: glue)
py.extension_module('arrays', 'arrays.pyx', subdir: here, kwargs: glue)
