py.extension_module('__init__', '__init__.pyx', subdir: '_mparith/limbs/matrix', kwargs: glue,
                    c_args: [explicit_vectors_only, cc.get_supported_arguments('-fpeel-loops')])
