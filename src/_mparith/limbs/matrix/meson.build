py.extension_module('__init__', '__init__.pyx', subdir: '_mparith/limbs/matrix', kwargs: glue)
