here = '_mparith/random'
py.install_sources(
  'conversions.py', 'laws.py', 'logarithms.py', 'numpy_view.py', 'permutations.py', 'reorders.py',
  'seeds.py', 'selections.py', 'standard.py', 'states.py', 'views.py',
  subdir: here,
)
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: glue)
py.extension_module('arrays', 'arrays.pyx', subdir: here, kwargs: glue)
py.extension_module('distributions', 'distributions.pyx', subdir: here, kwargs: glue)
py.extension_module('targets', 'targets.pyx', subdir: here, kwargs: glue)
