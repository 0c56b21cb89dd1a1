py.install_sources('__init__.py', 'word.pxd', subdir: '_mparith/bits')
py.extension_module('scalar', 'scalar.pyx', subdir: '_mparith/bits', install: true)
py.extension_module('arrays', 'arrays.pyx', subdir: '_mparith/bits', install: true)
