py.extension_module('__init__', '__init__.pyx', subdir: '_mparith/limbs/factor', kwargs: glue)
# What decides which of these methods to use.
install_subdir('../../ntheory/factoring', install_dir: py.get_install_dir() / '_mparith/ntheory',
               exclude_directories: '__pycache__')
