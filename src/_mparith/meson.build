headers = include_directories('kernels', 'integer')
tuned_x86 = host_machine.cpu_family() == 'x86_64' and not get_option('pure32')

py.install_sources('__init__.py', subdir: '_mparith')

subdir('bits')
subdir('kernels')
subdir('limbs')
subdir('integer')
