here = '_mparith/kernels'
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: module,
                    c_args: ['-funroll-loops', forced_inline])

if tuned_x86
  assembly = custom_target(input: 'emit_adx.py', output: 'adx_pieces.S',
                           command: [py, '@INPUT@', '@OUTPUT@'])
  py.extension_module('adx', 'adx.pyx', assembly, subdir: here, kwargs: module,
                      c_args: forced_inline)
endif

subdir('lanewise')
