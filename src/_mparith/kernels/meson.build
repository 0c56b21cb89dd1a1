here = '_mparith/kernels'
py.extension_module('__init__', '__init__.pyx', subdir: here, kwargs: module,
                    c_args: ['-funroll-loops', forced_inline])

if tuned_x86 or tuned_arm
  parts = ['emit_common.py', 'adx_montgomery.py', 'adx_products.py', 'adx_quotients.py']
  pieces = custom_target(input: tuned_x86 ? 'emit_adx.py' : 'emit_aarch64.py', output: 'pieces.S',
                         depend_files: parts, command: [py, '-B', '@INPUT@', '@OUTPUT@'])
  py.extension_module('assembly', 'assembly.pyx', pieces, subdir: here, kwargs: module,
                      c_args: forced_inline)
endif

subdir('lanewise')
