tuned_x86 = host_machine.cpu_family() == 'x86_64' and not get_option('pure32')
tuned_arm = host_machine.cpu_family() == 'aarch64' and not get_option('pure32')
# The compiler's own vector loops have a set-up that costs more than a short operand does.
explicit_vectors_only = ['-fno-tree-vectorize']
module = {
  'install': true,
  'include_directories': include_directories('kernels', 'python', 'integer'),
  'dependencies': [exact, numpy],
}
# Code that mostly calls Python gains little from the optimiser, which takes most of a build.
full = get_option('optimization') == '3'
glue = module + {'override_options': full ? ['optimization=2'] : []}
thin_glue = module + {
  'override_options': full ? ['optimization=1'] : [],
  'c_args': cc.get_supported_arguments('-foptimize-sibling-calls', '-fipa-ra', '-fpeephole2',
                                       '-fexpensive-optimizations', '-falign-loops'),
}
forced_inline = '-DCYTHON_INLINE=inline __attribute__((always_inline))'

py.install_sources('__init__.py', subdir: '_mparith')
py.extension_module('capi', 'capi.pyx', subdir: '_mparith', kwargs: thin_glue)

subdir('bits')
subdir('kernels')
subdir('limbs')
subdir('python')
subdir('integer')
subdir('rational')
subdir('ntheory')
subdir('arrays')
subdir('linalg')
subdir('random')
subdir('compat')
