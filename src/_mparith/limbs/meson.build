py.install_sources('runtime/__init__.py', 'runtime/tuned.py', subdir: '_mparith/limbs/runtime')
# What should be inlined says so. These passes would only copy cold code.
no_cloning = cc.get_supported_arguments('-fno-ipa-cp-clone', '-fno-unswitch-loops',
                                        '-fno-split-loops', '-fno-split-paths')
py.extension_module('__init__', '__init__.pyx', subdir: '_mparith/limbs', kwargs: module,
                    c_args: no_cloning)

# Modules that load on first use.
subdir('sieve')
subdir('factor')
subdir('matrix')
