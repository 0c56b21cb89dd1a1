headers = include_directories('kernels', 'integer')
tuned_x86 = host_machine.cpu_family() == 'x86_64' and not get_option('pure32')
# The compiler's own vector loops have a set-up that costs more than a short operand does.
explicit_vectors_only = ['-fno-tree-vectorize']

py.install_sources('__init__.py', subdir: '_mparith')
py.extension_module('pauses', 'pauses.pyx', subdir: '_mparith', install: true)

subdir('bits')
subdir('kernels')
subdir('words')
subdir('limbs')
subdir('integer')
subdir('ntheory')
subdir('random')
subdir('compat')

py.extension_module('capi', 'capi.pyx', subdir: '_mparith', install: true,
                    include_directories: headers)
