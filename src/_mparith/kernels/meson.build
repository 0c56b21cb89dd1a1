py.install_sources('__init__.py', subdir: '_mparith/kernels')

foreach name : ['portable', 'select']
  py.extension_module(name, name + '.pyx', subdir: '_mparith/kernels', install: true,
                      c_args: '-funroll-loops')
endforeach

if tuned_x86
  assembly = custom_target(input: 'emit_adx.py', output: 'adx_pieces.S',
                           command: [py, '@INPUT@', '@OUTPUT@'])
  py.extension_module('adx', 'adx.pyx', assembly, subdir: '_mparith/kernels', install: true)
endif

subdir('lanewise')
